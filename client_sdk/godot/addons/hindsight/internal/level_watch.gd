## Warns when the scene's static bodies stop being the level that the match read.

const Colliders := preload("colliders.gd")

## So that a large level costs a tick no more than a small one.
const NODES_PER_TICK := 16

var _colliders: Colliders
var _ids: Array[int]
var _next := 0
# The instance ids of the bodies that have entered the tree in this tick.
var _arrivals: Array[int] = []
var _has_warned := false


func _init(colliders: Colliders, tree: SceneTree) -> void:
	_colliders = colliders
	_ids = colliders.places.keys()
	tree.node_added.connect(_on_node_added)


## Call it at the end of each tick. It warns only once.
func look() -> void:
	var change := _find_change() if not _has_warned else ""
	_arrivals.clear()
	if not change.is_empty():
		_has_warned = true
		const REMEDY := "Give it a HindsightObstacle, or call open() for a new level."
		push_warning(
			"Hindsight: %s, but shots meet the level as it was read. %s" % [change, REMEDY]
		)


func _find_change() -> String:
	for id in _arrivals:
		var node := instance_from_id(id) as Node
		if node != null and not _colliders.places.has(id) and _colliders.would_take(node):
			return "%s has come" % node.get_path()
	for i in mini(_ids.size(), NODES_PER_TICK):
		_next = (_next + 1) % _ids.size()
		var node := instance_from_id(_ids[_next]) as Node3D
		var place := _colliders.places[_ids[_next]]
		if node == null or not node.is_inside_tree() or not _colliders.is_static(node):
			return "a static body at %.2v has gone" % place.origin
		if not place.is_equal_approx(node.global_transform):
			return "%s has moved" % node.get_path()
	return ""


func _on_node_added(node: Node) -> void:
	if node is StaticBody3D or node is GridMap or node is CSGShape3D:
		_arrivals.append(node.get_instance_id())
