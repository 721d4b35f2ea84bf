## Finds the collision shapes of a scene that never move.

const Rig := preload("rig.gd")


class Collider:
	## The instance id of a [StaticBody3D], a [GridMap] or the root of some CSG.
	var node_id: int
	var shape: Shape3D
	## Of the shape, in the world.
	var transform: Transform3D
	var surface: String


var all: Array[Collider] = []
## Where each of their nodes was, by its instance id.
var places: Dictionary[int, Transform3D] = {}
## Bodies that are made to move, but are no obstacle.
var moving: Array[Node3D] = []

var _root: Node
var _layers: int


func _init(root: Node, layers: int) -> void:
	_root = root
	_layers = layers
	_visit(root)


static func is_on_layers(node: Object, layers: int) -> bool:
	var own: int = node.get(&"collision_layer")
	return own & layers != 0


func _visit(node: Node) -> void:
	if HindsightActor.of_body(node) != null or node.is_queued_for_deletion():
		return
	var can_collide := node is StaticBody3D or node is GridMap or node is CSGShape3D
	if can_collide and is_on_layers(node, _layers):
		if node is AnimatableBody3D:
			moving.append(node)
		elif node is StaticBody3D:
			_add_body(node as StaticBody3D)
		elif node is GridMap:
			_add_grid(node as GridMap)
		else:
			_add_csg(node as CSGShape3D)
	for child in node.get_children():
		_visit(child)


func _add_body(body: StaticBody3D) -> void:
	for id in body.get_shape_owners():
		if body.is_shape_owner_disabled(id):
			continue
		var holder := body.shape_owner_get_owner(id) as Node
		var surface := _surface_of(holder if holder != null else body)
		for i in body.shape_owner_get_shape_count(id):
			_add(
				body, body.shape_owner_get_shape(id, i), body.shape_owner_get_transform(id), surface
			)


func _add_grid(grid: GridMap) -> void:
	if grid.mesh_library == null:
		return
	var surface := _surface_of(grid)
	var known := grid.mesh_library.get_item_list()
	for cell in grid.get_used_cells():
		if not grid.get_cell_item(cell) in known:
			continue
		var basis := grid.get_cell_item_basis(cell) * grid.cell_scale
		var place := Transform3D(basis, grid.map_to_local(cell))
		# Each shape is followed by its transform.
		var shapes := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for i in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[i]
			var local: Transform3D = shapes[i + 1]
			_add(grid, shape, place * local, surface)


func _add_csg(csg: CSGShape3D) -> void:
	if csg.is_root_shape() and csg.use_collision:
		_add(csg, csg.bake_collision_shape(), Transform3D.IDENTITY, _surface_of(csg))


func _add(node: Node3D, shape: Shape3D, local: Transform3D, surface: String) -> void:
	if shape == null:
		return
	var collider := Collider.new()
	collider.node_id = node.get_instance_id()
	collider.shape = shape
	collider.transform = node.global_transform * local
	collider.surface = surface
	all.append(collider)
	places[node.get_instance_id()] = node.global_transform


func _surface_of(node: Node) -> String:
	return Rig.inherited_meta(node, _root, &"hindsight_surface")
