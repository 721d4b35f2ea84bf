## Nodes for tests to build scenes from.

const SOLDIER := preload("res://soldier.tscn")


static func box(size):
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func add_body(parent, shape, place, body = StaticBody3D.new()):
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.transform = place if place is Transform3D else Transform3D(Basis.IDENTITY, place)
	parent.add_child(body)
	return body


static func add_soldier(parent, position):
	var soldier = SOLDIER.instantiate()
	soldier.position = position
	parent.add_child(soldier)
	return soldier


static func head_of(soldier):
	return soldier.get_node("Skeleton3D/Head/Hitbox/CollisionShape3D")


## A body of its own, which the actor is a child of.
static func add_obstacle(parent, size, position, actor = HindsightObstacle.new()):
	var body := AnimatableBody3D.new()
	body.sync_to_physics = false
	body.add_child(actor)
	return add_body(parent, box(size), position, body)
