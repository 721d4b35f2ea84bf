class_name HindsightObstacle
extends HindsightActor
## Makes its parent a door, a crate or other cover that moves or breaks.
##
## It is rewound as an actor is, and blocks sight and blasts as the level does. With an empty
## [member archetype], it needs no entry in the rules.

## With an empty [member archetype], the damage that destroys it. At 0, nothing does.
@export var max_health := 0.0


func is_in_rules() -> bool:
	return not archetype.is_empty()


func archetype_id(own_rig: Rig) -> String:
	if is_in_rules():
		return archetype
	return "obstacle %s %s" % [own_rig.digest(), max_health]


func _choose_hitboxes(shapes: Array[CollisionShape3D]) -> Array[CollisionShape3D]:
	return shapes.filter(_is_solid)
