class_name HindsightDamage
extends RefCounted
## What came off one victim's shields and health.

const Wire := preload("../internal/wire.gd")

var command_id: int
## Each is null if there was none, or it has left.
var source: HindsightActor
var target: HindsightActor
## The [member HindsightActor.life] that was hurt, which may have ended since.
var target_life: int
## The weapon's id, or the effect's.
var weapon: String
var damage_type: String
var amount: float
## The part of [member amount] that shields took.
var shielded: float
## It is -1 where the game keeps health.
var health_left: float
var is_fatal: bool
var knockback: Vector3


func _init(wire: Dictionary, combat: HindsightMatch) -> void:
	command_id = Wire.integer(wire, "command_id")
	source = combat.roster.find(Wire.integer(wire, "source_id"))
	target = combat.roster.find(Wire.integer(wire, "target_id"))
	target_life = Wire.integer(wire, "target_life")
	weapon = Wire.text(wire, "weapon")
	damage_type = Wire.text(wire, "damage_type")
	amount = Wire.number(wire, "amount")
	shielded = Wire.number(wire, "shielded")
	health_left = Wire.number(wire, "health_left", -1.0)
	is_fatal = wire.get("fatal", false)
	knockback = Wire.vector(wire, "knockback")
