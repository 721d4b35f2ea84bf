## The actors of one match, and the spawns, deaths and poses that each tick sends for them.

const Link := preload("link.gd")
const Rig := preload("rig.gd")
const Wire := preload("wire.gd")
const Zones := preload("zones.gd")

var actors: Dictionary[int, HindsightActor] = {}

var _last_id := 0
var _spawning: Dictionary[int, bool] = {}
var _dying: Dictionary[int, bool] = {}
# The instance ids of those that left in this tick. One that is only reparented comes back.
var _leaving: Dictionary[int, int] = {}
# The actors that the open match knows: by id, the archetype and team that each spawned with.
var _spawned: Dictionary[int, Array] = {}
var _has_warned_of_team := false
# From the rules in force: each archetype's rig, by the archetype's id in lower case.
var _rigs: Dictionary[String, Dictionary] = {}


func join(actor: HindsightActor) -> void:
	if _leaving.get(actor.actor_id) == actor.get_instance_id():
		_leaving.erase(actor.actor_id)
	else:
		_last_id += 1
		actor.actor_id = _last_id
		actor.rig = null
	actors[actor.actor_id] = actor
	if actor.rig == null:
		spawn(actor)


func leave(actor: HindsightActor) -> void:
	actors.erase(actor.actor_id)
	if _spawned.has(actor.actor_id):
		_leaving[actor.actor_id] = actor.get_instance_id()
	else:
		_spawning.erase(actor.actor_id)


func spawn(actor: HindsightActor) -> void:
	_spawning[actor.actor_id] = true


func kill(actor: HindsightActor) -> void:
	if _spawned.has(actor.actor_id):
		_dying[actor.actor_id] = true


## Null for 0, and for one that has left.
func find(actor_id: int) -> HindsightActor:
	return actors.get(actor_id)


## Takes the Ruleset of a match that has just opened.
func begin(ruleset: Dictionary) -> void:
	var by_id: Dictionary[String, Dictionary] = {}
	for rig: Dictionary in Wire.list(ruleset, "rigs"):
		by_id[Wire.text(rig, "id").to_lower()] = rig
	_rigs.clear()
	for archetype: Dictionary in Wire.list(ruleset, "archetypes"):
		var rig_id := Wire.text(archetype, "rig").to_lower()
		_rigs[Wire.text(archetype, "id").to_lower()] = by_id.get(rig_id, {})


## Everyone spawns again if another match opens.
func end() -> void:
	_dying.clear()
	_leaving.clear()
	_spawned.clear()
	_spawning.clear()
	for actor: HindsightActor in actors.values():
		actor.rig = null
		actor.is_alive = false
		spawn(actor)


func add_to_frame(link: Link) -> void:
	var spawns := []
	for id in _spawning:
		if actors.has(id):
			spawns.append_array(_begin_life(actors[id]))
	if not (spawns.is_empty() and _dying.is_empty() and _leaving.is_empty()):
		link.add({"deaths": _dying.keys(), "despawns": _leaving.keys(), "spawns": spawns})
	for id in _leaving:
		_spawned.erase(id)
	_dying.clear()
	_leaving.clear()
	_spawning.clear()
	for actor: HindsightActor in actors.values():
		if actor.rig == null:
			continue
		var pose := actor.read_pose()
		if not pose.is_empty():
			link.add_pose(pose)
		if actor.is_alive and actor.team != _spawned[actor.actor_id][1] and not _has_warned_of_team:
			_has_warned_of_team = true
			push_warning("Hindsight: %s keeps its old team until respawn()" % actor.get_path())


# One Spawn message, or none.
func _begin_life(actor: HindsightActor) -> Array:
	# A life that has lost or gained a shape does not change what the next one is.
	var is_same_body: bool = actor.rig != null and _spawned[actor.actor_id][0] == actor.archetype
	var rig := actor.rig if is_same_body else actor.read_rig()
	var refusal := _refusal_of(actor, rig)
	if not refusal.is_empty():
		push_error("Hindsight: %s cannot spawn: %s" % [actor.get_path(), refusal])
		return []
	if actor.rig == null:
		_prepare(actor, rig)
	_spawned[actor.actor_id] = [actor.archetype, actor.team]
	actor.rig = rig
	actor.life += 1
	actor.is_alive = true
	actor.attributes.clear()
	actor.tag_counts.clear()
	actor.items.clear()
	var archetype := actor.archetype_id(rig)
	return [
		{"actor_id": actor.actor_id, "archetype": archetype, "team": actor.team, "life": actor.life}
	]


func _refusal_of(actor: HindsightActor, rig: Rig) -> String:
	if rig == null:
		return "its parent must be a Node3D"
	if actor.team < 0 or actor.team > 0xFFFFFFFF:
		return "its team is %d, and must fit 32 bits with no sign" % actor.team
	var archetype := actor.archetype_id(rig).to_lower()
	if not _rigs.has(archetype):
		return (
			"the match knows no obstacle of this shape: list its scene in Actor Scenes"
			if not actor.is_in_rules()
			else 'the rules have no archetype "%s"' % archetype
		)
	if _rigs[archetype].is_empty():
		return 'the archetype "%s" needs a `rig` in the rules' % archetype
	var difference := rig.difference_from(_rigs[archetype])
	const DIFFERS := 'its hitboxes are not those of the rig "%s" that the match has: %s'
	return DIFFERS % [_rigs[archetype]["id"], difference] if not difference.is_empty() else ""


static func _prepare(actor: HindsightActor, rig: Rig) -> void:
	for fault in rig.faults:
		push_error("Hindsight: in %s, %s" % [actor.body.get_path(), fault])
	var doubt := _doubt_about(rig) if not actor is HindsightObstacle else ""
	if not doubt.is_empty():
		push_warning("Hindsight: %s %s" % [actor.body.get_path(), doubt])
	for node in rig.shapes:
		if not node.shape.changed.is_connected(_on_resized):
			node.shape.changed.connect(_on_resized, CONNECT_ONE_SHOT)
	if not actor.animate_in_physics:
		return
	for node in actor.own_nodes():
		var mixer := node as AnimationMixer
		if (
			mixer != null
			and mixer.callback_mode_process == mixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE
		):
			mixer.callback_mode_process = mixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
		var bones := node as Skeleton3D
		if (
			bones != null
			and bones.modifier_callback_mode_process == bones.MODIFIER_CALLBACK_MODE_PROCESS_IDLE
		):
			bones.modifier_callback_mode_process = bones.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS


static func _doubt_about(rig: Rig) -> String:
	var is_on_no_layer := func(shape: Node) -> bool:
		var holder := shape.get_parent() as CollisionObject3D
		return holder != null and holder.collision_layer == 0
	if rig.shapes.all(is_on_no_layer):
		return "has no hitbox that is on a collision layer"
	if rig.tags.size() > 1 and rig.tags.count(Zones.CHEST) == rig.tags.size():
		return "has no head that its bones' names show: give its shapes a `hindsight_tag`"
	return ""


static func _on_resized() -> void:
	push_error(
		(
			"Hindsight: a hitbox was resized, but keeps its size in the match."
			+ " To crouch, have a shape for each stance, and disable one."
		)
	)
