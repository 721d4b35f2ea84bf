class_name HindsightHit
extends RefCounted
## One strike on an actor. Its damage is already summed in a [HindsightDamage].

const Wire := preload("../internal/wire.gd")

var command_id: int
## Each is null if it has left.
var source: HindsightActor
var target: HindsightActor
var weapon: String
## The name of the shape, or of its bone.
var hitbox: String
## The hitbox's tag, such as "Hit.Zone.Head".
var zone: String
var point: Vector3
var normal: Vector3
var distance: float
var damage: float
var knockback: Vector3


func _init(wire: Dictionary, combat: HindsightMatch) -> void:
	command_id = Wire.integer(wire, "command_id")
	source = combat.roster.find(Wire.integer(wire, "source_id"))
	target = combat.roster.find(Wire.integer(wire, "target_id"))
	weapon = Wire.text(wire, "weapon")
	hitbox = Wire.text(wire, "hitbox")
	zone = Wire.text(wire, "zone")
	point = Wire.vector(wire, "point")
	normal = Wire.vector(wire, "normal")
	distance = Wire.number(wire, "distance")
	damage = Wire.number(wire, "damage")
	knockback = Wire.vector(wire, "knockback")
