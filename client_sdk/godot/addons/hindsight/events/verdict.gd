class_name HindsightVerdict
extends RefCounted
## What became of one command.

const Wire := preload("../internal/wire.gd")

var command_id: int
## Such as "ACCEPTED" or "TOO_FAST". An accepted shot was fired, and may have missed.
var outcome: String
## For a refusal, the cause in words.
var detail: String
## The time on the match clock at which it was judged.
var used_us: int
## Why that is not the time that it asked for, such as "WINDOW". Empty if it is.
var rewind_limit: String
## It is -1 where rounds are not counted.
var ammo_left: int
## The whole Verdict message, which holds the answer to a query.
var fields: Dictionary


func _init(wire: Dictionary) -> void:
	var rewind := Wire.part(wire, "rewind")
	command_id = Wire.integer(wire, "command_id")
	outcome = Wire.text(wire, "outcome").trim_prefix("OUTCOME_")
	detail = Wire.text(wire, "detail")
	used_us = Wire.integer(rewind, "used_us")
	rewind_limit = Wire.text(rewind, "limit").trim_prefix("LIMIT_")
	ammo_left = Wire.integer(wire, "ammo_left", -1)
	fields = wire
