## Converts between Godot's values and Protobuf's JSON, which writes 64-bit numbers as text and
## leaves out whatever is 0 or empty.

static func to_json(message: Dictionary) -> String:
	return JSON.stringify(_plain(message), "", false, true)


static func text(message: Dictionary, field: String) -> String:
	return message.get(field, "")


static func integer(message: Dictionary, field: String, unset: int = 0) -> int:
	return type_convert(message.get(field, unset), TYPE_INT)


static func number(message: Dictionary, field: String, unset: float = 0.0) -> float:
	return type_convert(message.get(field, unset), TYPE_FLOAT)


static func part(message: Dictionary, field: String) -> Dictionary:
	return message.get(field, {})


static func list(message: Dictionary, field: String) -> Array:
	return message.get(field, [])


static func vector(message: Dictionary, field: String) -> Vector3:
	return to_vector(part(message, field))


static func to_vector(xyz: Dictionary) -> Vector3:
	return Vector3(number(xyz, "x"), number(xyz, "y"), number(xyz, "z"))


## JSON has no NaN or infinity. Godot would write null, which Protobuf reads as 0.
static func from_number(value: float) -> Variant:
	if is_finite(value):
		return value
	if is_nan(value):
		return "NaN"
	return "Infinity" if value > 0.0 else "-Infinity"


static func _plain(value: Variant) -> Variant:
	var plain: Variant = value
	match typeof(value):
		TYPE_FLOAT:
			var scalar: float = value
			plain = from_number(scalar)
		TYPE_VECTOR3:
			var v: Vector3 = value
			plain = _plain({"x": v.x, "y": v.y, "z": v.z})
		TYPE_QUATERNION:
			var q: Quaternion = value
			plain = _plain({"x": q.x, "y": q.y, "z": q.z, "w": q.w})
		TYPE_ARRAY:
			var items := []
			for item: Variant in value:
				items.append(_plain(item))
			plain = items
		TYPE_DICTIONARY:
			var fields := {}
			for field: Variant in value:
				fields[field] = _plain(value[field])
			plain = fields
	return plain
