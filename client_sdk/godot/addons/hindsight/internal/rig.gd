## The hitboxes of one actor, from its collision shapes.
##
## Each shape is a bone of its own. A BoneAttachment3D keeps the pose that the skeleton had after
## its modifiers, so a shape's transform is right where the skeleton's own bone poses are not.

const Nodes := preload("nodes.gd")
const Wire := preload("wire.gd")
const Zones := preload("zones.gd")

const EYE_BONE := "(eye)"
## Rounding scales to this keeps a rig the same however its body is turned.
const SCALE_STEP := 0.0001

## In the order of the bones.
var shapes: Array[CollisionShape3D] = []
var names: PackedStringArray = []
var tags: PackedStringArray = []
var eye: Node3D
## Whether its head wins over a hitbox that a ray meets first.
var has_inner_head: bool
## Why some shapes were left out.
var faults: PackedStringArray = []
## The parents of those shapes.
var holders_of_faults: Array[Node] = []

var _body: Node3D
var _layers: int
# The nodes of the bones that follow those of the hitboxes, by name.
var _markers := {}
var _hitboxes: Array[Dictionary] = []
var _folded_names: Dictionary[String, bool] = {}
var _hidden: PackedStringArray = []
var _has_hidden := false


## The nodes need not be in a tree.
func _init(actor: HindsightActor, candidates: Array[CollisionShape3D]) -> void:
	_body = actor.body
	_layers = actor.hitbox_layers
	for shape in candidates:
		_add(shape)
	# A head inside the capsule of a whole body could not be reached otherwise.
	has_inner_head = "" in tags and Zones.HEAD in tags
	for i in _hitboxes.size():
		_hitboxes[i]["priority"] = int(has_inner_head and tags[i] == Zones.HEAD)
	eye = actor.eye if actor.eye != null else _find_eye()
	for marker in actor.markers:
		if marker != null:
			_markers[_unique(marker.name)] = marker
	_markers[EYE_BONE] = eye


## A Rig message.
func to_wire(id: String, forward: Vector3) -> Dictionary:
	return {
		"id": id,
		"bones": Array(names) + _markers.keys(),
		"hitboxes": _hitboxes,
		"eye_bone": EYE_BONE,
		"forward": forward,
		"up": Vector3.UP,
	}


## The same for any two rigs with the same hitboxes.
func digest() -> String:
	return Wire.to_json({"hitboxes": _hitboxes}).md5_text()


## How a Rig from the rules in force is not this one. It is empty if it is.
func difference_from(wire: Dictionary) -> String:
	var theirs := Wire.list(wire, "hitboxes")
	var own_wire: Dictionary = JSON.parse_string(Wire.to_json(to_wire("", Vector3.ZERO)))
	var ours := Wire.list(own_wire, "hitboxes")
	if Wire.list(wire, "bones") != Wire.list(own_wire, "bones") or theirs.size() != ours.size():
		return "it has %s, and the rig has %s" % [own_wire["bones"], Wire.list(wire, "bones")]
	var their_outlines := theirs.map(_outline)
	var our_outlines := ours.map(_outline)
	for i in ours.size():
		if their_outlines[i] != our_outlines[i]:
			return "%s has another size or tag" % names[i]
	return ""


## Seven numbers for each bone, relative to a root that has the body's uniform scale.
func read_bones(root: Transform3D) -> PackedFloat32Array:
	var to_root := root.affine_inverse()
	var bones := PackedFloat32Array()
	_hidden.clear()
	for i in shapes.size():
		if is_there(i):
			append(bones, to_root * shapes[i].global_transform)
		else:
			append(bones, Transform3D.IDENTITY)
			_hidden.append(names[i])
	for marker: Variant in _markers.values():
		append(bones, to_root * _place_of(marker))
	return bones


## The names of the shapes that [method read_bones] found switched off or gone. Null if it has never
## found any.
func read_hidden() -> Variant:
	_has_hidden = _has_hidden or not _hidden.is_empty()
	if _has_hidden:
		return _hidden
	return null


func eye_position() -> Vector3:
	return _place_of(_markers[EYE_BONE]).origin


## Adds a position, and then a quaternion.
static func append(numbers: PackedFloat32Array, transform: Transform3D) -> void:
	var p := transform.origin
	var q := transform.basis.get_rotation_quaternion()
	numbers.append_array([p.x, p.y, p.z, q.x, q.y, q.z, q.w])


## Whether Godot's own physics would have this shape now.
func is_there(index: int) -> bool:
	if not is_instance_valid(shapes[index]):
		return false
	var shape := shapes[index]
	if not shape.is_inside_tree() or shape.disabled or shape.global_basis.determinant() == 0.0:
		return false
	var holder := shape.get_parent() as CollisionObject3D
	return (
		holder == null or (holder.collision_layer & _layers != 0 and not Nodes.is_removed(holder))
	)


# The body stands in for a marker that has gone.
func _place_of(marker: Variant) -> Transform3D:
	var node: Node3D = marker if is_instance_valid(marker) else _body
	var is_usable := node.is_inside_tree() and node.global_basis.determinant() != 0.0
	return node.global_transform if is_usable else _body.global_transform


func _add(node: CollisionShape3D) -> void:
	var hitbox := _shape_to_wire(node.shape, _scale_of(node))
	if hitbox.is_empty():
		var kind := node.shape.get_class() if node.shape != null else "empty"
		faults.append(
			(
				"%s is %s, and cannot be hit: a hitbox is a sphere, a capsule or a box"
				% [_body.get_path_to(node), kind]
			)
		)
		holders_of_faults.append(node.get_parent())
		return
	var attachment := Nodes.attachment_of(node, _body)
	var has_own_name := not node.name.contains("CollisionShape3D") or attachment == null
	var name := _unique(String(node.name) if has_own_name else attachment.bone_name)
	var tag := Zones.tag_of(node, _body)
	hitbox["name"] = name
	hitbox["bone"] = name
	hitbox["tags"] = [] if tag.is_empty() else [tag]
	hitbox["surface"] = Nodes.inherited_meta(node, _body, &"hindsight_surface")
	_hitboxes.append(hitbox)
	shapes.append(node)
	names.append(name)
	tags.append(tag)


# Hindsight's names ignore case.
func _unique(wanted: String) -> String:
	# Godot numbers the nodes that it names, and differently in each instance.
	var stem := "Shape" if wanted.begins_with("@") or wanted.is_empty() else wanted
	var name := stem
	var count := 1
	while _folded_names.has(name.to_lower()):
		count += 1
		name = "%s%d" % [stem, count]
	_folded_names[name.to_lower()] = true
	return name


# Relative to the body's uniform scale, and with the skeleton at rest.
func _scale_of(shape: CollisionShape3D) -> Vector3:
	var basis := Basis.IDENTITY
	var node: Node = shape
	while node != _body:
		basis = _rest_basis_of(node) * basis
		node = node.get_parent()
	if _body.scale.x != 0.0:
		basis = Basis.from_scale(_body.scale / _body.scale.x) * basis
	return basis.get_scale().abs().snappedf(SCALE_STEP)


static func _rest_basis_of(node: Node) -> Basis:
	var attachment := node as BoneAttachment3D
	var skeleton := node.get_parent() as Skeleton3D
	if attachment != null and skeleton != null and skeleton.find_bone(attachment.bone_name) >= 0:
		return skeleton.get_bone_global_rest(skeleton.find_bone(attachment.bone_name)).basis
	return (node as Node3D).basis if node is Node3D else Basis.IDENTITY


static func _shape_to_wire(shape: Shape3D, scale: Vector3) -> Dictionary:
	if shape is SphereShape3D:
		return {"sphere": {"radius": (shape as SphereShape3D).radius * scale.x}}
	if shape is BoxShape3D:
		return {"box": {"half_extents": (shape as BoxShape3D).size * scale / 2.0}}
	var capsule := shape as CapsuleShape3D
	if capsule == null:
		return {}
	var end := Vector3.UP * (capsule.height / 2.0 - capsule.radius) * scale.y
	return {"capsule": {"a": -end, "b": end, "radius": capsule.radius * scale.x}}


func _find_eye() -> Node3D:
	if Zones.HEAD in tags:
		return shapes[tags.find(Zones.HEAD)]
	var cameras := _body.find_children("*", "Camera3D", true, false)
	if not cameras.is_empty():
		return cameras[0]
	return _body if shapes.is_empty() else shapes[0]


static func _outline(hitbox: Dictionary) -> Array:
	var capsule := Wire.part(hitbox, "capsule")
	var radius := (
		Wire.number(capsule, "radius") + Wire.number(Wire.part(hitbox, "sphere"), "radius")
	)
	return [
		Wire.text(hitbox, "name"),
		Wire.list(hitbox, "tags"),
		Vector3.ONE * radius,
		Wire.vector(capsule, "b"),
		Wire.vector(Wire.part(hitbox, "box"), "half_extents"),
	]
