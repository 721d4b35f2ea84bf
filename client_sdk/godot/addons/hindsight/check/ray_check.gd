class_name HindsightRayCheck
extends RefCounted
## Fires the same rays through Godot's physics and through Hindsight while a scene runs, and says
## where and why they differ.
##
## [codeblock]
## var check := HindsightRayCheck.new()
## await check.run($HindsightMatch)
## print(check.report())
## [/codeblock]

const Causes := preload("causes.gd")
const Colliders := preload("../internal/colliders.gd")
const GodotRays := preload("godot_rays.gd")
const RayPicker := preload("ray_picker.gd")
const Wire := preload("../internal/wire.gd")

const RAYS_PER_TICK := 10
const REACH := 100.0
const MOST_LISTED := 5

var ray_count := 0
var agreed_count := 0
var has_level := false
## The rays that differ because of something to put right, as a graze is not.
var fault_count := 0
## Of the rays that agreed, how many struck each kind of collider.
var struck: Dictionary[String, int] = {}
## By cause, a line for each ray.
var differences: Dictionary[String, PackedStringArray] = {}

var _combat: HindsightMatch
var _causes: Causes
# By the ids of their queries.
var _asked: Dictionary[int, GodotRays.Ray] = {}


## The match must be open. It stops early if the match ends.
func run(combat: HindsightMatch, rays := 1000) -> void:
	_combat = combat
	var colliders := combat.colliders
	if colliders == null:
		colliders = Colliders.new(combat.get_parent(), combat.level_layers)
	has_level = not colliders.all.is_empty()
	var godot := GodotRays.new(combat)
	var picker := RayPicker.new(combat, colliders, godot)
	_causes = Causes.new(godot, colliders)
	combat.answered.connect(_on_answered)
	var waiting: Array[GodotRays.Ray] = []
	var left := rays
	while combat.is_open and (left > 0 or not waiting.is_empty()):
		# Before any node has moved, Godot's physics has the poses that the last tick sent.
		await combat.get_tree().physics_frame
		while not waiting.is_empty() and waiting[0].ours.size() == 2:
			var ray: GodotRays.Ray = waiting.pop_front()
			_judge(ray)
		for i in mini(left, RAYS_PER_TICK) if combat.is_open else 0:
			picker.pick()
			waiting.append(_ask(picker.origin, picker.direction, godot))
			left -= 1
	combat.answered.disconnect(_on_answered)


func report() -> String:
	var lines: PackedStringArray = ["%d of %d rays agree." % [agreed_count, ray_count]]
	var kinds := struck.keys()
	kinds.sort()
	for kind: String in kinds:
		lines.append("  %5d  %s" % [struck[kind], kind])
	if not has_level:
		lines.append("The scene has no static collision, so shots pass through all its scenery.")
	for cause in differences:
		lines.append("%d differ because %s:" % [differences[cause].size(), cause])
		for line in differences[cause].slice(0, MOST_LISTED):
			lines.append("  " + line)
	return "\n".join(lines)


func _ask(origin: Vector3, direction: Vector3, godot: GodotRays) -> GodotRays.Ray:
	var ray := godot.trace(origin, direction, REACH)
	var query := {"ray": {"origin": origin, "direction": direction, "range": REACH}}
	_asked[_combat.command({"query": query, "client_time_us": _combat.time_us})] = ray
	_asked[_combat.command({"query": query})] = ray
	return ray


func _on_answered(verdict: HindsightVerdict) -> void:
	if not _asked.has(verdict.command_id):
		return
	var answer := GodotRays.Answer.new()
	for found: Dictionary in Wire.list(Wire.part(verdict.fields, "query"), "found"):
		answer.distance = Wire.number(found, "distance")
		answer.actor = _combat.roster.find(Wire.integer(found, "actor_id"))
		answer.hitbox = Wire.text(found, "hitbox")
	_asked[verdict.command_id].ours.append(answer)
	_asked.erase(verdict.command_id)


func _judge(ray: GodotRays.Ray) -> void:
	var ours := ray.ours[0]
	if Causes.meets_synced_body(ray) and Causes.agree(ray.theirs, ray.ours[1], ray.direction):
		ours = ray.ours[1]
	ray_count += 1
	if Causes.agree(ray.theirs, ours, ray.direction):
		agreed_count += 1
		var kind := _kind_of(ray.theirs)
		struck[kind] = struck.get(kind, 0) + 1
		return
	var cause := _causes.explain(ray, ours)
	if not cause in [Causes.GRAZE, Causes.SYNCED]:
		fault_count += 1
	var lines: PackedStringArray = differences.get(cause, PackedStringArray())
	var sides := [ray.origin, _describe(ray.theirs, ray), _describe(ours, ray)]
	lines.append("from %.2v, Godot hit %s, and Hindsight %s" % sides)
	differences[cause] = lines


static func _kind_of(answer: GodotRays.Answer) -> String:
	if not is_instance_valid(answer.collider):
		return "nothing"
	if answer.actor != null:
		return "obstacles" if answer.actor is HindsightObstacle else "actors' hitboxes"
	return answer.shape.get_class() if answer.shape != null else answer.collider.get_class()


static func _describe(answer: GodotRays.Answer, ray: GodotRays.Ray) -> String:
	if is_inf(answer.distance):
		return "nothing"
	var what := "the level"
	if is_instance_valid(answer.collider):
		what = str(answer.collider.get_path())
	elif is_instance_valid(answer.actor):
		what = "%s of %s" % [answer.hitbox, answer.actor.body.get_path()]
	return "%s at %.2v" % [what, ray.origin + ray.direction * answer.distance]
