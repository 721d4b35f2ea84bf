## Chooses rays that start where a player could be, and that reach every collider and hitbox.

const Colliders := preload("../internal/colliders.gd")
const GodotRays := preload("godot_rays.gd")

const LONGEST_STEP := 6.0
## Origins keep this far from whatever they walked towards.
const CLEARANCE := 0.05
## How far from a hitbox's centre a ray may be aimed, so that many pass near its edge.
const HITBOX_SCATTER := 0.2
const MOST_TRIES := 12

var origin: Vector3
var direction: Vector3

var _combat: HindsightMatch
var _godot: GodotRays
var _random := RandomNumberGenerator.new()
# For each static node, the bounds of its shapes. A grid map of many cells counts as one node.
var _targets: Array[Array] = []
var _bounds: AABB


func _init(combat: HindsightMatch, colliders: Colliders, godot: GodotRays) -> void:
	_combat = combat
	_godot = godot
	_random.seed = 1
	var by_node: Dictionary[int, Array] = {}
	var boxes: Array[AABB] = []
	for collider in colliders.all:
		var box := collider.transform * _bounds_of(collider.shape)
		var of_node: Array = by_node.get_or_add(collider.node_id, [])
		of_node.append(box)
		boxes.append(box)
	_targets.assign(by_node.values())
	for actor: HindsightActor in combat.roster.actors.values():
		if actor.body != null:
			boxes.append(AABB(actor.body.global_position, Vector3.ZERO).grow(LONGEST_STEP / 2.0))
	_bounds = boxes[0] if not boxes.is_empty() else AABB()
	for box in boxes:
		_bounds = _bounds.merge(box)
	_bounds.size.y += LONGEST_STEP / 2.0


## Sets [member origin] and [member direction].
func pick() -> void:
	var target := _pick_target()
	for attempt in MOST_TRIES:
		if _walk_from_open_space(target):
			break
	direction = origin.direction_to(target) if origin != target else Vector3.DOWN


func _pick_target() -> Vector3:
	var shapes: Array[CollisionShape3D] = []
	if not _combat.roster.actors.is_empty() and (_targets.is_empty() or _random.randf() < 0.5):
		var actor: HindsightActor = _pick_from(_combat.roster.actors.values())
		shapes = actor.rig.shapes if actor.rig != null else shapes
	var shape: Variant = _pick_from(shapes) if not shapes.is_empty() else null
	if is_instance_valid(shape):
		var node: CollisionShape3D = shape
		return node.global_transform * _point_in(_bounds_of(node.shape)) + _scatter()
	if _targets.is_empty():
		return _point_in(_bounds)
	var boxes: Array = _pick_from(_targets)
	var box: AABB = _pick_from(boxes)
	return _point_in(box)


# A point inside a mesh cannot be told from one outside it. So it starts at an eye or in the sky,
# and gets near the target only through open space.
func _walk_from_open_space(target: Vector3) -> bool:
	origin = Vector3(target.x, _bounds.end.y, target.z)
	var actor: HindsightActor = null
	if not _combat.roster.actors.is_empty() and _random.randf() < 0.5:
		actor = _pick_from(_combat.roster.actors.values())
	if actor != null and actor.rig != null and not actor is HindsightObstacle:
		origin = actor.rig.eye_position() + Vector3.UP * HITBOX_SCATTER * 2.0
	var goal := target + _scatter().normalized() * _random.randf_range(1.0, LONGEST_STEP)
	goal = goal.clamp(_bounds.position, _bounds.end)
	var heading := origin.direction_to(goal)
	var free := minf(
		_godot.cast(origin, heading, origin.distance_to(goal)).distance, origin.distance_to(goal)
	)
	origin += heading * maxf(free - CLEARANCE, 0.0) * _random.randf_range(0.7, 1.0)
	return free > CLEARANCE


func _pick_from(items: Array) -> Variant:
	return items[_random.randi() % items.size()]


func _point_in(box: AABB) -> Vector3:
	return box.position + box.size * Vector3(_random.randf(), _random.randf(), _random.randf())


func _scatter() -> Vector3:
	return _point_in(AABB(-Vector3.ONE, Vector3.ONE * 2.0)) * HITBOX_SCATTER / 2.0


static func _bounds_of(shape: Shape3D) -> AABB:
	var mesh := shape.get_debug_mesh()
	return mesh.get_aabb() if mesh != null else AABB()
