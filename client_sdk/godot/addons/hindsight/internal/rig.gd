## The hitboxes of one actor, from its collision shapes.
##
## Each shape is a bone of its own. A BoneAttachment3D keeps the pose that the skeleton had after
## its modifiers, so a shape's transform is right where the skeleton's own bone poses are not.

const Wire := preload("wire.gd")

const EYE_BONE := "(eye)"
const HEAD_TAG := "Hit.Zone.Head"
const USUAL_TAG := "Hit.Zone.Chest"
## The tag of a bone whose name has one of these words. They are those of `hindsight import`.
const TAGS_BY_WORDS: Dictionary[String, String] = {
	"head": HEAD_TAG,
	"arm(?!ature|ou?r)|hand|elbow": "Hit.Zone.Limb.Arm",
	"leg|thigh|knee|shin|calf|foot": "Hit.Zone.Limb.Leg",
	"hip|pelvis": "Hit.Zone.Stomach",
}
## Rounding scales to this keeps a rig the same however its body is turned.
const SCALE_STEP := 0.0001

## In the order of the bones.
var shapes: Array[CollisionShape3D] = []
var names: PackedStringArray = []
var tags: PackedStringArray = []
var eye: Node3D
## Why some shapes were left out.
var faults: PackedStringArray = []
## The parents of those shapes.
var holders_of_faults: Array[Node] = []

var _body: Node3D
var _hitboxes: Array[Dictionary] = []
var _folded_names: Dictionary[String, bool] = {}
var _has_hidden := false


## The nodes need not be in a tree.
func _init(body: Node3D, candidates: Array[CollisionShape3D], chosen_eye: Node3D) -> void:
	_body = body
	for shape in candidates:
		_add(shape)
	eye = chosen_eye if chosen_eye != null else _find_eye()


## The nearest one above a node, short of [param body].
static func attachment_of(node: Node, body: Node) -> BoneAttachment3D:
	while node != body and not node is BoneAttachment3D:
		node = node.get_parent()
	return node as BoneAttachment3D if node != body else null


## Metadata of a node, or else of the nearest above it that has some, up to [param top].
static func inherited_meta(node: Node, top: Node, key: StringName) -> String:
	while not node.has_meta(key) and node != top and node.get_parent() != null:
		node = node.get_parent()
	return str(node.get_meta(key, ""))


## A Rig message.
func to_wire(id: String, forward: Vector3) -> Dictionary:
	return {
		"id": id,
		"bones": Array(names) + [EYE_BONE],
		"hitboxes": _hitboxes,
		"eye_bone": EYE_BONE,
		"forward": forward,
		"up": Vector3.UP,
	}


## The same for any two rigs with the same hitboxes.
func digest() -> String:
	return Wire.to_json({"hitboxes": _hitboxes}).md5_text()


## Whether a Rig from the rules in force has these hitboxes.
func matches(wire: Dictionary) -> bool:
	var theirs := Wire.list(wire, "hitboxes")
	var ours: Dictionary = JSON.parse_string(Wire.to_json({"hitboxes": _hitboxes}))
	return theirs.map(_outline) == Wire.list(ours, "hitboxes").map(_outline)


## Seven numbers for each bone, relative to a root that has the body's uniform scale.
func read_bones(root: Transform3D) -> PackedFloat32Array:
	var to_root := root.affine_inverse()
	var bones := PackedFloat32Array()
	for i in shapes.size():
		var is_there := _is_there(i)
		append(bones, to_root * shapes[i].global_transform if is_there else Transform3D.IDENTITY)
	append(bones, Transform3D(Basis.IDENTITY, to_root * eye_position()))
	return bones


## The names of the shapes that are disabled or gone. Null if none has ever been.
func read_hidden() -> Variant:
	var hidden := PackedStringArray()
	for i in shapes.size():
		if not _is_there(i):
			hidden.append(names[i])
	_has_hidden = _has_hidden or not hidden.is_empty()
	if _has_hidden:
		return hidden
	return null


func eye_position() -> Vector3:
	var is_there := is_instance_valid(eye) and eye.is_inside_tree()
	return eye.global_position if is_there else _body.global_position


## Adds a position, and then a quaternion.
static func append(numbers: PackedFloat32Array, transform: Transform3D) -> void:
	var p := transform.origin
	var q := transform.basis.get_rotation_quaternion()
	numbers.append_array([p.x, p.y, p.z, q.x, q.y, q.z, q.w])


func _is_there(index: int) -> bool:
	if not is_instance_valid(shapes[index]):
		return false
	var shape := shapes[index]
	return shape.is_inside_tree() and not shape.disabled and shape.global_basis.determinant() != 0.0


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
	var attachment := attachment_of(node, _body)
	var has_own_name := not node.name.contains("CollisionShape3D") or attachment == null
	var name := _unique(String(node.name) if has_own_name else attachment.bone_name)
	var tag := inherited_meta(node, _body, &"hindsight_tag")
	if tag.is_empty() and attachment != null:
		tag = _tag_of_bone(attachment.bone_name)
	hitbox["name"] = name
	hitbox["bone"] = name
	hitbox["tags"] = [] if tag.is_empty() else [tag]
	hitbox["surface"] = inherited_meta(node, _body, &"hindsight_surface")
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


static func _tag_of_bone(bone: String) -> String:
	for words in TAGS_BY_WORDS:
		if RegEx.create_from_string(words).search(bone.to_lower()) != null:
			return TAGS_BY_WORDS[words]
	return USUAL_TAG


func _find_eye() -> Node3D:
	if HEAD_TAG in tags:
		return shapes[tags.find(HEAD_TAG)]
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
