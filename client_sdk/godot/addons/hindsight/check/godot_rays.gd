## Casts rays in Godot's own physics, at what ought to stop a shot.

const Nodes := preload("../internal/nodes.gd")

const NUDGE := 0.003
const NUDGES := 6
const MOST_IGNORED := 64
const ALL_LAYERS := 0xFFFFFFFF


## What a ray struck first, in either engine.
class Answer:
	## INF for a miss.
	var distance := INF
	var normal := Vector3.ZERO
	## Null for the level.
	var actor: HindsightActor
	var hitbox := ""
	## Godot's alone: the body, area, grid map or CSG, and the shape where it has one.
	var collider: Node3D
	var shape: Shape3D


class Ray:
	var origin: Vector3
	var direction: Vector3
	var theirs: Answer
	## Godot's answers for the same ray, moved by [constant NUDGE] to each side.
	var nudged: Array[Answer] = []
	## As of the last tick, and as of this one.
	var ours: Array[Answer] = []


var _combat: HindsightMatch


func _init(combat: HindsightMatch) -> void:
	_combat = combat


## The nudges are cast now, since the scene has moved on by the time that they are wanted.
func trace(origin: Vector3, direction: Vector3, reach: float) -> Ray:
	var ray := Ray.new()
	ray.origin = origin
	ray.direction = direction
	ray.theirs = cast(origin, direction, reach)
	var other_axis := Vector3.UP if absf(direction.y) < 0.9 else Vector3.RIGHT
	var sideways := direction.cross(other_axis).normalized() * NUDGE
	for i in NUDGES:
		ray.nudged.append(
			cast(origin + sideways.rotated(direction, TAU * i / NUDGES), direction, reach)
		)
	return ray


## It passes through triggers, the bodies that actors move by, and layers that stop no shot.
func cast(origin: Vector3, direction: Vector3, reach: float) -> Answer:
	var query := PhysicsRayQueryParameters3D.create(origin, origin + direction * reach, ALL_LAYERS)
	query.collide_with_areas = true
	query.hit_from_inside = true
	var space := _combat.get_viewport().find_world_3d().direct_space_state
	for attempt in MOST_IGNORED:
		var found := space.intersect_ray(query)
		if found.is_empty():
			break
		var answer := _answer_of(found)
		if _stops_shots(answer):
			var point: Vector3 = found["position"]
			answer.distance = origin.distance_to(point)
			return answer
		var ignored: Array[RID] = query.exclude
		ignored.append(found["rid"])
		query.exclude = ignored
	return Answer.new()


func _answer_of(found: Dictionary) -> Answer:
	var answer := Answer.new()
	answer.normal = found["normal"]
	answer.collider = found["collider"]
	var above: Node = answer.collider
	while above != null and answer.actor == null:
		answer.actor = HindsightActor.of_body(above)
		above = above.get_parent()
	var holder := answer.collider as CollisionObject3D
	if holder == null:
		return answer
	var shape_index: int = found["shape"]
	var owner_id := holder.shape_find_owner(shape_index)
	answer.shape = holder.shape_owner_get_shape(owner_id, 0)
	var node := holder.shape_owner_get_owner(owner_id) as CollisionShape3D
	if answer.actor != null and answer.actor.rig != null and node in answer.actor.rig.shapes:
		answer.hitbox = answer.actor.rig.names[answer.actor.rig.shapes.find(node)]
	return answer


func _stops_shots(answer: Answer) -> bool:
	if answer.collider == null:
		return true
	if answer.actor == null:
		var is_solid := not answer.collider is Area3D
		return is_solid and Nodes.is_on_layers(answer.collider, _combat.level_layers)
	if not answer.hitbox.is_empty():
		var is_on := Nodes.is_on_layers(answer.collider, answer.actor.hitbox_layers)
		return is_on and answer.actor.is_alive
	# What was meant to be hit, but could not become a hitbox.
	var rig := answer.actor.rig
	if rig == null:
		return not answer.collider is Area3D or answer.collider.get_parent() is BoneAttachment3D
	return answer.collider in rig.holders_of_faults
