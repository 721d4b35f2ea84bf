## Says whether Godot and Hindsight agree about a ray, and if not, why.

const Colliders := preload("../internal/colliders.gd")
const GodotRays := preload("godot_rays.gd")

## Along the ray, in metres.
const TOLERANCE := 0.01
## Across the surface, for a ray that meets it at so low an angle that a hair is a long way.
const SURFACE_TOLERANCE := 0.001
const NUDGE := GodotRays.NUDGE
## A nudged ray that stops within this of Hindsight's has met the same edge.
const SAME_EDGE := 0.1
## These two are no fault of the scene's.
const GRAZE := "it grazes an edge, by under 3 mm"
const SYNCED := "with Sync To Physics, a body's physics is a tick ahead of what is drawn"

var _godot: GodotRays
var _colliders: Colliders


func _init(godot: GodotRays, colliders: Colliders) -> void:
	_godot = godot
	_colliders = colliders


static func agree(theirs: GodotRays.Answer, ours: GodotRays.Answer, direction: Vector3) -> bool:
	if is_inf(theirs.distance) or is_inf(ours.distance):
		return theirs.distance == ours.distance
	var gap := absf(theirs.distance - ours.distance)
	if theirs.actor != ours.actor:
		return false
	if theirs.hitbox != ours.hitbox:
		var rig := ours.actor.rig if is_instance_valid(ours.actor) else null
		var is_inner := rig != null and rig.has_inner_head and ours.distance > theirs.distance
		if is_inner and rig.tags[rig.names.find(ours.hitbox)] == rig.Zones.HEAD:
			return true
		return gap <= SURFACE_TOLERANCE
	var across := gap * absf(direction.dot(theirs.normal))
	return gap <= TOLERANCE or (across <= SURFACE_TOLERANCE and theirs.normal != Vector3.ZERO)


## With Sync To Physics, a body's node is a tick behind its physics. The node is what is sent.
static func meets_synced_body(ray: GodotRays.Ray) -> bool:
	for answer: GodotRays.Answer in ray.ours + [ray.theirs]:
		var body := (
			answer.actor.body as AnimatableBody3D if is_instance_valid(answer.actor) else null
		)
		if body != null and body.sync_to_physics:
			return true
	return false


func explain(ray: GodotRays.Ray, ours: GodotRays.Answer) -> String:
	var theirs := ray.theirs
	var cause := ""
	if theirs.distance < ours.distance:
		cause = _why_only_godot_hit(theirs)
	elif ours.actor != null:
		cause = _why_only_we_hit_actor(ours)
	else:
		var beyond := ray.origin + ray.direction * (ours.distance + NUDGE)
		if _godot.cast(beyond, -ray.direction, 2.0 * NUDGE).normal != Vector3.ZERO:
			cause = "Godot's rays pass through back faces, unless the shape has Backface Collision"
	if cause.is_empty() and meets_synced_body(ray):
		cause = SYNCED
	if not cause.is_empty():
		return cause
	if ray.nudged.any(_is_like.bind(ours)):
		return GRAZE
	if (theirs if theirs.distance < ours.distance else ours).actor != null:
		return "the hitbox has been resized or rescaled, or moves outside the physics tick"
	if ours.distance < theirs.distance:
		return "the level had a collider here when it was read, which has since moved or gone"
	return "the collider's shape has changed since the level was read, or is scaled unevenly"


func _why_only_godot_hit(theirs: GodotRays.Answer) -> String:
	if not is_instance_valid(theirs.collider):
		return "the collider belongs to no node, so it is not in the level"
	if theirs.actor != null:
		if theirs.actor.rig == null:
			return "the actor could not spawn, and the log says why"
		return "a hitbox must be a sphere, a capsule or a box" if theirs.hitbox.is_empty() else ""
	var id := theirs.collider.get_instance_id()
	if _colliders.places.has(id):
		var has_moved := not _colliders.places[id].is_equal_approx(theirs.collider.global_transform)
		return "it has moved since the level was read: add a HindsightObstacle" if has_moved else ""
	if theirs.collider is PhysicsBody3D and theirs.collider.get_class() != "StaticBody3D":
		return "it is a body that moves, with no HindsightObstacle or HindsightActor"
	return "it came after the level was read, or is not under the match's parent"


func _why_only_we_hit_actor(ours: GodotRays.Answer) -> String:
	var rig := ours.actor.rig
	if rig == null or not ours.hitbox in rig.names:
		return ""
	var index := rig.names.find(ours.hitbox)
	if (
		is_instance_valid(rig.shapes[index])
		and not rig.shapes[index].get_parent() is CollisionObject3D
	):
		return "the shape is under no body or area, so Godot's rays cannot hit it"
	return ""


static func _is_like(nudged: GodotRays.Answer, ours: GodotRays.Answer) -> bool:
	var is_near := (
		nudged.distance == ours.distance or absf(nudged.distance - ours.distance) < SAME_EDGE
	)
	return is_near and nudged.actor == ours.actor and nudged.hitbox == ours.hitbox
