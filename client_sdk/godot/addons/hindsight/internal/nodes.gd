## What the addon asks about a scene's nodes.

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


## For a body, an area, a grid map or some CSG.
static func is_on_layers(node: Object, layers: int) -> bool:
	var own: int = node.get(&"collision_layer")
	return own & layers != 0


## Whether Godot has taken it out of its physics, as it does when its processing is disabled.
static func is_removed(holder: CollisionObject3D) -> bool:
	if holder.can_process() or holder.disable_mode != CollisionObject3D.DISABLE_MODE_REMOVE:
		return false
	var node: Node = holder
	while node.process_mode == Node.PROCESS_MODE_INHERIT and node.get_parent() != null:
		node = node.get_parent()
	return node.process_mode == Node.PROCESS_MODE_DISABLED


## Such as a character's preview in a menu.
static func starts_another_world(node: Node) -> bool:
	var viewport := node as SubViewport
	return viewport != null and (viewport.own_world_3d or viewport.world_3d != null)
