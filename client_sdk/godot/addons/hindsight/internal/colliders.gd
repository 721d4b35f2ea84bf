## Finds the collision shapes of a scene that never move.

const Nodes := preload("nodes.gd")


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


## Whether it is a body, a grid map or some CSG that stops shots and is not made to move.
func is_static(node: Node) -> bool:
	var csg := node as CSGShape3D
	var is_solid_csg := csg != null and csg.is_root_shape() and csg.use_collision
	var is_still := node is StaticBody3D and not node is AnimatableBody3D
	return (is_solid_csg or is_still or node is GridMap) and _is_in_physics(node)


## Whether it would be in the level, were that read now.
func would_take(node: Node) -> bool:
	if not _root.is_ancestor_of(node) or not is_static(node):
		return false
	while node != _root and not _is_apart(node):
		node = node.get_parent()
	return node == _root


func _is_in_physics(node: Node) -> bool:
	var is_removed := node is CollisionObject3D and Nodes.is_removed(node as CollisionObject3D)
	return Nodes.is_on_layers(node, _layers) and not is_removed


func _is_apart(node: Node) -> bool:
	var is_elsewhere := node != _root and Nodes.starts_another_world(node)
	return is_elsewhere or HindsightActor.of_body(node) != null or node.is_queued_for_deletion()


func _visit(node: Node) -> void:
	if _is_apart(node):
		return
	if (node is AnimatableBody3D or node is RigidBody3D) and _is_in_physics(node):
		moving.append(node)
	elif is_static(node):
		places[node.get_instance_id()] = (node as Node3D).global_transform
		if node is StaticBody3D:
			_add_body(node as StaticBody3D)
		elif node is GridMap:
			_add_grid(node as GridMap)
		else:
			var csg := node as CSGShape3D
			_add(csg, csg.bake_collision_shape(), Transform3D.IDENTITY, _surface_of(csg))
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


func _add(node: Node3D, shape: Shape3D, local: Transform3D, surface: String) -> void:
	if shape == null:
		return
	var collider := Collider.new()
	collider.node_id = node.get_instance_id()
	collider.shape = shape
	collider.transform = node.global_transform * local
	collider.surface = surface
	all.append(collider)


func _surface_of(node: Node) -> String:
	return Nodes.inherited_meta(node, _root, &"hindsight_surface")
