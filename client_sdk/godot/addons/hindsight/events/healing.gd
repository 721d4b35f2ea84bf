class_name HindsightHealing
extends RefCounted
## What a hit's outcome restored to one vital.

const Wire := preload("../internal/wire.gd")

var command_id: int
## Each is null if there was none, or it has left.
var source: HindsightActor
var target: HindsightActor
var weapon: String
var vital: String
var amount: float


func _init(wire: Dictionary, combat: HindsightMatch) -> void:
	command_id = Wire.integer(wire, "command_id")
	source = combat.roster.find(Wire.integer(wire, "source_id"))
	target = combat.roster.find(Wire.integer(wire, "target_id"))
	weapon = Wire.text(wire, "weapon")
	vital = Wire.text(wire, "vital")
	amount = Wire.number(wire, "amount")
