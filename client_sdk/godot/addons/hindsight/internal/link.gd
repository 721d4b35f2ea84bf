## One match in the native library. A call that fails leaves its cause in [member error].

const Wire := preload("wire.gd")
# By name, so that the scripts still load on a client's platform, which has no such class.
const NATIVE_CLASS := &"HindsightNative"

## Of the last call. It is empty if that succeeded.
var error := ""

var _native: RefCounted = (
	ClassDB.instantiate(NATIVE_CLASS) if ClassDB.class_exists(NATIVE_CLASS) else null
)


func open(is_remote: bool, options: Dictionary, setup: Dictionary) -> void:
	_call(&"open", [is_remote, Wire.to_json(options), Wire.to_json(setup)])


## A MatchReady, which is empty until it has come.
func poll_ready() -> Dictionary:
	return _parse(_call(&"poll_ready", []))


func add(frame: Dictionary) -> void:
	_call(&"add_message", [Wire.to_json(frame)])


## Takes the arguments of NativeMatch::AddPose.
func add_pose(arguments: Array) -> void:
	_call(&"add_pose", arguments)


func submit(time_us: int) -> void:
	_call(&"submit", [time_us])


## The next FrameResult that has any news. It is empty if there is none.
func poll() -> Dictionary:
	return _parse(_call(&"poll", []))


func pack_level(level: Dictionary) -> PackedByteArray:
	return _call(&"pack_level", [Wire.to_json(level)])


func _call(method: StringName, arguments: Array) -> PackedByteArray:
	var output: Variant = (
		_native.callv(method, arguments)
		if _native != null
		else "the native library is not loaded; a match needs Linux on x86-64, and the addon's bin/"
	)
	if output is String:
		error = output
		return PackedByteArray()
	error = ""
	return output


static func _parse(json: PackedByteArray) -> Dictionary:
	return {} if json.is_empty() else JSON.parse_string(json.get_string_from_utf8())
