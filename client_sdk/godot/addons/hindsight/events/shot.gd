class_name HindsightShot
extends RefCounted
## What to draw for one round. It holds no nodes, so a client can use it too.

const Wire := preload("../internal/wire.gd")


class Impact:
	var point: Vector3
	var normal: Vector3
	var surface: String
	## It is 0 for the level.
	var actor_id: int


var shooter_id: int
## The weapon's cue in the rules.
var cue: String
var origin: Vector3
var impacts: Array[Impact] = []
## Where the other pellets ran out of range.
var misses: PackedVector3Array = []
## There is no flash: these are the impacts of a blade, or of an earlier tick's projectile.
var is_impacts_only: bool


func _init(wire: Dictionary) -> void:
	shooter_id = Wire.integer(wire, "shooter_id")
	cue = Wire.text(wire, "cue")
	origin = Wire.vector(wire, "origin")
	is_impacts_only = wire.get("impacts_only", false)
	for fields: Dictionary in Wire.list(wire, "impacts"):
		var impact := Impact.new()
		impact.point = Wire.vector(fields, "point")
		impact.normal = Wire.vector(fields, "normal")
		impact.surface = Wire.text(fields, "surface")
		impact.actor_id = Wire.integer(fields, "actor_id")
		impacts.append(impact)
	for end: Dictionary in Wire.list(wire, "misses"):
		misses.append(Wire.to_vector(end))


## The shots in a batch from [signal HindsightMatch.cosmetics].
static func all_in(batch: Dictionary) -> Array[HindsightShot]:
	var shots: Array[HindsightShot] = []
	for fields: Dictionary in Wire.list(batch, "shots"):
		shots.append(HindsightShot.new(fields))
	return shots
