class_name HindsightDeath
extends RefCounted
## The end of a life.

const Wire := preload("../internal/wire.gd")

## Each is null if there was none, or it has left.
var actor: HindsightActor
var killer: HindsightActor
## The [member HindsightActor.life] that ended.
var life: int
var weapon: String
## The others who hurt it lately, and are still here.
var assists: Array[HindsightActor] = []


func _init(wire: Dictionary, combat: HindsightMatch) -> void:
	actor = combat.roster.find(Wire.integer(wire, "actor_id"))
	killer = combat.roster.find(Wire.integer(wire, "killer_id"))
	life = Wire.integer(wire, "life")
	weapon = Wire.text(wire, "weapon")
	for id: int in Wire.list(wire, "assist_ids"):
		if combat.roster.find(id) != null:
			assists.append(combat.roster.find(id))
