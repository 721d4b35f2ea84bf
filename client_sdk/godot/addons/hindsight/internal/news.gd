## Turns results into signals, and into lines of Godot's log.

const Wire := preload("wire.gd")

## Refusals that are a mistake in the game more often than a player's doing.
const SUSPECT_OUTCOMES := "UNKNOWN_(?!PROJECTILE)|MALFORMED|WRONG_KIND|BAD_ORIGIN"

var _suspect := RegEx.create_from_string(SUSPECT_OUTCOMES)
# Each kind is logged once, since it may come in every tick, or as often as a player likes.
var _logged: Dictionary[String, bool] = {}


## Takes a FrameResult message. Actors have their new values before any signal about a hit.
func announce(combat: HindsightMatch, result: Dictionary) -> void:
	for problem: Dictionary in Wire.list(result, "problems"):
		_log_problem(combat, problem)
	for change: Dictionary in Wire.list(result, "changes"):
		var actor := combat.roster.find(Wire.integer(change, "actor_id"))
		if _is_in_life(actor, Wire.integer(change, "life")):
			actor.apply_change(change)
	for fields: Dictionary in Wire.list(result, "verdicts"):
		var verdict := HindsightVerdict.new(fields)
		if _suspect.search(verdict.outcome) != null and _is_first(verdict.outcome):
			push_warning(
				"Hindsight: a command was refused as %s: %s" % [verdict.outcome, verdict.detail]
			)
		combat.answered.emit(verdict)
	for fields: Dictionary in Wire.list(result, "hits"):
		combat.hit.emit(HindsightHit.new(fields, combat))
	for fields: Dictionary in Wire.list(result, "damages"):
		var damage := HindsightDamage.new(fields, combat)
		combat.damaged.emit(damage)
		if _is_in_life(damage.target, damage.target_life):
			damage.target.damaged.emit(damage)
	for fields: Dictionary in Wire.list(result, "heals"):
		combat.healed.emit(HindsightHealing.new(fields, combat))
	_announce_cosmetics(combat, Wire.part(result, "cosmetics"))


func _announce_cosmetics(combat: HindsightMatch, batch: Dictionary) -> void:
	for fields: Dictionary in Wire.list(batch, "deaths"):
		var death := HindsightDeath.new(fields, combat)
		if _is_in_life(death.actor, death.life):
			death.actor.is_alive = false
			death.actor.died.emit(death)
		combat.died.emit(death)
	for shot in HindsightShot.all_in(batch):
		combat.shot_fired.emit(shot)
	if not batch.is_empty():
		combat.cosmetics.emit(batch)


func _log_problem(combat: HindsightMatch, problem: Dictionary) -> void:
	var actor_id := Wire.integer(problem, "actor_id")
	var actor := combat.roster.find(actor_id)
	if _is_first("%s %d" % [Wire.text(problem, "kind"), actor_id]):
		var path := actor.get_path() if actor != null else combat.get_path()
		push_error("Hindsight: %s: %s" % [path, Wire.text(problem, "detail")])


func _is_first(kind: String) -> bool:
	var is_first := not _logged.has(kind)
	_logged[kind] = true
	return is_first


# A listener may have freed it.
static func _is_in_life(actor: Variant, life: int) -> bool:
	if not is_instance_valid(actor):
		return false
	var living: HindsightActor = actor
	return living.life == life
