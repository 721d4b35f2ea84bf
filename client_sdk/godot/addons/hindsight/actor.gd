class_name HindsightActor
extends Node
## Makes its parent something that can shoot and be hit.
##
## Its hitboxes are the [CollisionShape3D]s under the parent's [BoneAttachment3D]s. If those are
## only a head and arms, or there are none, the parent's solid shapes are hitboxes too. A shape's
## metadata [code]hindsight_tag[/code] gives its tag.
## Each command returns its id, which comes back in [signal HindsightMatch.answered], or 0 if no
## match took it.

## It was hurt in its present life.
signal damaged(damage: HindsightDamage)
## Its present life has ended.
signal died(death: HindsightDeath)
## Its attributes, tags or items have new values.
signal changed

const Nodes := preload("internal/nodes.gd")
const Rig := preload("internal/rig.gd")
const Wire := preload("internal/wire.gd")
const Zones := preload("internal/zones.gd")
const GROUP := &"hindsight_actors"
const USUAL_ARCHETYPE := "player"

## The id of an archetype in the rules. If empty, it is "player", except for an obstacle.
@export var archetype := ""
## Actors of one team are allies, except that team 0 has no allies. A change needs [method respawn].
@export var team := 0
## The id that the rules know this rig by. If empty, it is the archetype's.
@export var rig_name := ""
## Shots must start within a metre of this. If unset, it is the head, or else a camera.
@export var eye: Node3D
## Nodes that the rules may use as bones, by their names, such as the hand that a blade is on.
@export var markers: Array[Node3D] = []
## The way that the parent faces, for melee arcs and guards. An imported model faces +Z.
@export var forward := Vector3.FORWARD
## A shape cannot be hit while its body or area is on none of these layers.
@export_flags_3d_physics var hitbox_layers := 0xFFFFFFFF
## Moves the parent's animation and skeleton modifiers into the physics tick, on the server. Without
## that, each tick has the pose of whichever frame was drawn last.
@export var animate_in_physics := true

## The nearest one above it in the tree.
var combat: HindsightMatch
## Given by the match.
var actor_id := 0
## Counts its spawns, from 1.
var life := 0
var is_alive := false
## What it rides, or null.
var carrier: HindsightCarrier
## The player's round trip, for a peer that is not ENet's. Below 0, it is not known.
var round_trip_ms := -1.0
## Its values as of the last result, such as [code]attributes["Health"][/code].
var attributes: Dictionary[String, float] = {}
var tag_counts: Dictionary[String, int] = {}
## Each is an ItemInstance message.
var items: Dictionary[String, Dictionary] = {}
## Set while it is spawned in an open match.
var rig: Rig
var body: Node3D:
	get:
		return get_parent() as Node3D

var _is_teleported := false


func _enter_tree() -> void:
	add_to_group(GROUP)
	find_match()


func _exit_tree() -> void:
	if combat != null:
		combat.roster.leave(self)
		combat = null


## Fires one round, in world space. [param stamp] is the one that the player's
## [HindsightTimeline] gave. With none, nothing is rewound.
func fire(weapon: String, origin: Vector3, direction: Vector3, stamp := PackedInt64Array()) -> int:
	return command({"fire": {"weapon": weapon, "origin": origin, "direction": direction}}, stamp)


## The same, in the space of the [member carrier]'s parent, which moves on until the tick ends.
func fire_aboard(
	weapon: String, origin: Vector3, direction: Vector3, stamp := PackedInt64Array()
) -> int:
	if not is_instance_valid(carrier):
		push_error("Hindsight: %s fired aboard, but rides no carrier" % get_path())
		return 0
	var id := fire(weapon, origin, direction, stamp)
	if id != 0:
		combat.commands.put_last_aboard(carrier)
	return id


func reload(weapon: String) -> int:
	return command({"reload": {"weapon": weapon}})


func equip(weapon: String) -> int:
	return command({"equip": {"weapon": weapon}})


func activate(action: String, stamp := PackedInt64Array()) -> int:
	return command({"activate": {"action": action}}, stamp)


## Sends any Command message, such as [code]{"heal": {"amount": 25}}[/code]. A [Vector3] may stand
## for a Vec3.
func command(fields: Dictionary, stamp := PackedInt64Array()) -> int:
	if combat == null:
		var path := get_path() if is_inside_tree() else NodePath(name)
		push_error("Hindsight: %s has no match: add a HindsightMatch to a node above it" % path)
		return 0
	return combat.command(fields, self, stamp)


## Starts a new life before this tick's commands, with the present [member archetype] and
## [member team].
func respawn() -> void:
	if combat != null:
		combat.roster.spawn(self)


## Ends its life in this tick, for a death that the game decides.
func kill() -> void:
	if combat != null:
		combat.roster.kill(self)


## Call it in the tick in which it jumps to a new place, so that it cannot be hit on the way.
func teleport() -> void:
	_is_teleported = true


func find_match() -> void:
	if combat != null:
		return
	var above := get_parent()
	while above != null and not above.has_meta(HindsightMatch.META):
		above = above.get_parent() if not Nodes.starts_another_world(above) else null
	if above != null:
		combat = above.get_meta(HindsightMatch.META)
		combat.roster.join(self)


## Null if the parent is no [Node3D]. It need not be in a tree.
func read_rig() -> Rig:
	if body == null:
		return null
	var shapes: Array[CollisionShape3D] = []
	for node in own_nodes():
		var shape := node as CollisionShape3D
		var holder := node.get_parent() as CollisionObject3D
		# One that is on no layer is only switched off for now.
		var layers := holder.collision_layer if holder != null else 0
		if shape != null and (layers == 0 or layers & hitbox_layers != 0):
			shapes.append(shape)
	return Rig.new(self, _choose_hitboxes(shapes))


## The id of the archetype that it spawns as.
func archetype_id(_own_rig: Rig) -> String:
	return archetype if not archetype.is_empty() else USUAL_ARCHETYPE


## Whether the rules have its archetype, or else the addon makes one.
func is_in_rules() -> bool:
	return true


## All that is under the parent, but for other actors' bodies.
func own_nodes() -> Array[Node]:
	var nodes := body.get_children()
	var own: Array[Node] = []
	while not nodes.is_empty():
		var node: Node = nodes.pop_front()
		if of_body(node) == null and not Nodes.starts_another_world(node):
			own.append(node)
			nodes.append_array(node.get_children())
	return own


## The actor whose parent this is, or null.
static func of_body(node: Node) -> HindsightActor:
	for child in node.get_children():
		if child is HindsightActor:
			return child
	return null


## As the arguments of Link.add_pose.
func read_pose() -> Array:
	var transform := body.global_transform
	var scale := absf(transform.basis.get_scale().x)
	if transform.basis.determinant() == 0.0 or not transform.is_finite():
		return []
	var rotation := Basis(transform.basis.get_rotation_quaternion())
	var root := PackedFloat32Array()
	Rig.append(root, transform)
	var bones := rig.read_bones(Transform3D(rotation * scale, transform.origin))
	var carrier_id := carrier.actor_id if is_instance_valid(carrier) and carrier.rig != null else 0
	var pose := [actor_id, root, scale, bones, carrier_id, _is_teleported, rig.read_hidden()]
	_is_teleported = false
	return pose


## Takes an ActorChange message.
func apply_change(change: Dictionary) -> void:
	for value: Dictionary in Wire.list(change, "attributes"):
		attributes[Wire.text(value, "attribute")] = Wire.number(value, "value")
	for tag: Dictionary in Wire.list(change, "tags"):
		tag_counts[Wire.text(tag, "tag")] = Wire.integer(tag, "count")
		if Wire.integer(tag, "count") == 0:
			tag_counts.erase(Wire.text(tag, "tag"))
	for item: Dictionary in Wire.list(change, "items"):
		items[Wire.text(item, "item")] = item
		if Wire.integer(item, "count", 1) == 0:
			items.erase(Wire.text(item, "item"))
	changed.emit()


func _choose_hitboxes(shapes: Array[CollisionShape3D]) -> Array[CollisionShape3D]:
	var on_bones := shapes.filter(_is_on_bone)
	for shape: Node in on_bones:
		if not Zones.tag_of(shape, body) in [Zones.HEAD, Zones.ARM]:
			return on_bones
	return shapes.filter(_is_solid)


func _is_on_bone(shape: Node) -> bool:
	return Nodes.attachment_of(shape, body) != null


# An area with no tag and no bone is more often a trigger than a hitbox.
func _is_solid(shape: Node) -> bool:
	var holder := shape.get_parent()
	var is_trigger := holder is Area3D and Zones.tag_of(shape, body).is_empty()
	return not is_trigger and not holder is PhysicalBone3D
