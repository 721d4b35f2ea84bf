extends Node3D
## Running, aiming soldiers and two doors, among every kind of static collider.

const Parts := preload("parts.gd")

var _soldiers := []
var _doors := []
var _seconds := 0.0


func _ready():
	add_child(HindsightMatch.new())
	Parts.add_body(self, Parts.box(Vector3(44, 1, 44)), Vector3(0, -0.5, 0))
	Parts.add_body(self, WorldBoundaryShape3D.new(), Vector3(0, -0.9, 0))
	_add_solids()
	_add_meshes()
	_add_heightmap()
	_add_grid_map()
	_add_csg()
	for i in 6:
		_soldiers.append(Parts.add_soldier(self, Vector3.ZERO))
	_soldiers[0].scale = Vector3.ONE * 1.3
	for is_synced in [false, true]:
		_doors.append(
			Parts.add_obstacle(self, Vector3(2, 3, 0.2), Vector3(-8, 1.5, _doors.size() * 4))
		)
		_doors[-1].sync_to_physics = is_synced


func _physics_process(delta):
	_seconds += delta
	for i in _soldiers.size():
		var angle = _seconds * 1.2 + i
		_soldiers[i].position = Vector3(4.0 * cos(angle), 0, 4.0 * sin(angle))
		_soldiers[i].rotation.y = -angle
		_soldiers[i].get_node("AimTarget").position = Vector3(
			sin(3 * angle), 1 + 2 * cos(2 * angle), -2
		)
	for door in _doors:
		door.rotation.y = _seconds * 2.0


func _tilted(x, z, scale := 1.0):
	return Transform3D(Basis.from_euler(Vector3(0.3, x, 0.2)) * scale, Vector3(x, 1.2, z))


func _add_solids():
	var sphere := SphereShape3D.new()
	var capsule := CapsuleShape3D.new()
	var cylinder := CylinderShape3D.new()
	var hull := ConvexPolygonShape3D.new()
	hull.points = PrismMesh.new().get_faces()
	var x := -12.0
	for shape in [Parts.box(Vector3(1, 2, 0.5)), sphere, capsule, cylinder, hull]:
		Parts.add_body(self, shape, _tilted(x, -9))
		Parts.add_body(self, shape, _tilted(x, -14, 2.0))
		x += 5.0
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(0, 0), Vector2(3, 0), Vector2(3, 1), Vector2(1, 1), Vector2(0, 3)]
	var body := StaticBody3D.new()
	body.add_child(polygon)
	body.position = Vector3(14, 0, -9)
	add_child(body)


func _add_meshes():
	Parts.add_body(self, TorusMesh.new().create_trimesh_shape(), _tilted(9, 0, 1.5))
	var sheet := QuadMesh.new().create_trimesh_shape()
	sheet.backface_collision = true
	Parts.add_body(self, sheet, _tilted(13, 0, 3.0))


# Not square, and with its rim under the floor, so that no ray meets it from below.
func _add_heightmap():
	var map := HeightMapShape3D.new()
	map.map_width = 12
	map.map_depth = 9
	var heights := PackedFloat32Array()
	for row in map.map_depth:
		for column in map.map_width:
			var is_rim = row in [0, map.map_depth - 1] or column in [0, map.map_width - 1]
			heights.append(-0.4 if is_rim else 1.2 + sin(column * 1.7) * cos(row * 2.3))
	map.map_data = heights
	Parts.add_body(self, map, Transform3D(Basis(Vector3.UP, 0.4) * 0.9, Vector3(-11, 0, 13)))


func _add_grid_map():
	var ramp := ConvexPolygonShape3D.new()
	ramp.points = PrismMesh.new().get_faces()
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for shape in [Parts.box(Vector3(1.6, 1, 0.4)), ramp]:
		var id := grid.mesh_library.get_last_unused_item_id()
		grid.mesh_library.create_item(id)
		grid.mesh_library.set_item_mesh(id, BoxMesh.new())
		grid.mesh_library.set_item_shapes(
			id, [shape, Transform3D(Basis.IDENTITY, Vector3(0, 0.2, 0.3))]
		)
	grid.cell_scale = 1.2
	for i in 12:
		grid.set_cell_item(Vector3i(i % 4, 0, i >> 2), i % 2, i * 2)
	grid.transform = Transform3D(Basis(Vector3.UP, 0.2), Vector3(-2, 0, 11))
	add_child(grid)


func _add_csg():
	var wall := CSGBox3D.new()
	wall.size = Vector3(6, 3, 1)
	wall.use_collision = true
	wall.transform = _tilted(14, 13)
	var window := CSGSphere3D.new()
	window.radius = 1.1
	window.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(window)
	add_child(wall)
