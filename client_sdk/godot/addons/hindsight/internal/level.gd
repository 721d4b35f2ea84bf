## Turns colliders into a Level message.

const Colliders := preload("colliders.gd")
const Wire := preload("wire.gd")

## A cylinder becomes a prism that is this close to it, in metres, unless that needs too many sides.
const ROUNDNESS_ERROR := 0.0005
const FEWEST_SIDES := 16
const MOST_SIDES := 512
## For a sphere or capsule that is scaled unevenly.
const STRETCHED_SIDES := 48
## A world boundary has no end, so a slab this wide stands for it.
const BOUNDARY_SIZE := Vector3(4000.0, 1.0, 4000.0)

var wire := {
	"blocks": [], "spheres": [], "capsules": [], "hulls": [], "meshes": [], "heightfields": []
}

var _surface := ""


func _init(colliders: Colliders) -> void:
	for collider in colliders.all:
		_surface = collider.surface
		if collider.transform.basis.determinant() != 0.0:
			_add(collider.shape, collider.transform)


func _add(shape: Shape3D, place: Transform3D) -> void:
	if shape is BoxShape3D:
		_add_box((shape as BoxShape3D).size, place)
	elif shape is SphereShape3D:
		_add_round((shape as SphereShape3D).radius, 0.0, place)
	elif shape is CapsuleShape3D:
		var capsule := shape as CapsuleShape3D
		_add_round(capsule.radius, capsule.height / 2.0 - capsule.radius, place)
	elif shape is CylinderShape3D:
		_add_cylinder(shape as CylinderShape3D, place)
	elif shape is ConvexPolygonShape3D:
		_add_hull((shape as ConvexPolygonShape3D).points, place)
	elif shape is ConcavePolygonShape3D:
		_add_mesh((shape as ConcavePolygonShape3D).get_faces(), place)
	elif shape is HeightMapShape3D:
		_add_heightmap(shape as HeightMapShape3D, place)
	elif shape is WorldBoundaryShape3D:
		var plane := (shape as WorldBoundaryShape3D).plane.normalized()
		var center := plane.get_center() - plane.normal * BOUNDARY_SIZE.y / 2.0
		_add_box(BOUNDARY_SIZE, place * Transform3D(Quaternion(Vector3.UP, plane.normal), center))


func _append(list: String, fields: Dictionary) -> void:
	fields["surface"] = _surface
	Wire.list(wire, list).append(fields)


func _add_box(size: Vector3, place: Transform3D) -> void:
	var scale := place.basis.get_scale()
	var rotation := place.basis.get_rotation_quaternion()
	if (Basis(rotation) * Basis.from_scale(scale)).is_equal_approx(place.basis):
		var half_extents := size * scale.abs() / 2.0
		_append(
			"blocks",
			{"box": {"center": place.origin, "half_extents": half_extents, "rotation": rotation}}
		)
		return
	# It is sheared.
	var corners := PackedVector3Array()
	for i in 8:
		corners.append(AABB(-size / 2.0, size).get_endpoint(i))
	_add_hull(corners, place)


func _add_round(radius: float, half_length: float, place: Transform3D) -> void:
	var scaled_radius := radius * place.basis.x.length()
	if not place.basis.is_conformal():
		_add_hull(_points_on_capsule(radius, half_length), place)
	elif half_length == 0.0:
		_append("spheres", {"sphere": {"center": place.origin, "radius": scaled_radius}})
	else:
		var end := Vector3.UP * half_length
		_append(
			"capsules", {"capsule": {"a": place * -end, "b": place * end, "radius": scaled_radius}}
		)


func _add_cylinder(cylinder: CylinderShape3D, place: Transform3D) -> void:
	var widest := cylinder.radius * maxf(place.basis.x.length(), place.basis.z.length())
	var half_angle := acos(maxf(1.0 - 2.0 * ROUNDNESS_ERROR / widest, 0.0))
	var sides := clampi(ceili(PI / half_angle), FEWEST_SIDES, MOST_SIDES)
	# The corners stand out by as much as the sides fall short.
	var radius := cylinder.radius * 2.0 / (1.0 + cos(PI / sides))
	var top := cylinder.height / 2.0
	_add_hull(_ring(radius, top, sides) + _ring(radius, -top, sides), place)


func _add_hull(points: PackedVector3Array, place: Transform3D) -> void:
	if not points.is_empty():
		_append("hulls", {"vertices": _coordinates_of(place * points)})


func _add_mesh(corners: PackedVector3Array, place: Transform3D) -> void:
	var indices := PackedInt32Array(range(corners.size()))
	# Godot's front faces are clockwise, unless they are mirrored. Hindsight's are counter-clockwise.
	if place.basis.determinant() > 0.0:
		indices.reverse()
	if not corners.is_empty():
		_append("meshes", {"vertices": _coordinates_of(place * corners), "indices": indices})


func _add_heightmap(map: HeightMapShape3D, place: Transform3D) -> void:
	if map.map_width < 2 or map.map_depth < 2:
		return
	var heights: Variant = map.map_data
	for height in map.map_data:
		# As an Array, it has its holes spelt as JSON needs.
		if is_nan(height):
			heights = Array(map.map_data)
			break
	_append(
		"heightfields",
		{
			"origin": place * (Vector3(1 - map.map_width, 0.0, 1 - map.map_depth) / 2.0),
			"column_step": place.basis.x,
			"row_step": place.basis.z,
			"height_step": place.basis.y,
			"columns": map.map_width,
			"heights": heights,
			"flip_diagonals": true,
		}
	)


static func _ring(radius: float, height: float, sides: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for i in sides:
		points.append(Vector3(radius, height, 0.0).rotated(Vector3.UP, TAU * i / sides))
	return points


static func _points_on_capsule(radius: float, half_length: float) -> PackedVector3Array:
	var tip := Vector3.UP * (half_length + radius)
	var points := PackedVector3Array([tip, -tip])
	for i in STRETCHED_SIDES >> 2:
		var latitude := TAU * i / STRETCHED_SIDES
		var height := half_length + radius * sin(latitude)
		points += _ring(radius * cos(latitude), height, STRETCHED_SIDES)
		points += _ring(radius * cos(latitude), -height, STRETCHED_SIDES)
	return points


static func _coordinates_of(points: PackedVector3Array) -> PackedFloat32Array:
	return points.to_byte_array().to_float32_array()
