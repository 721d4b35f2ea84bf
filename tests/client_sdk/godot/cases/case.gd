extends SceneTree
## Runs each `test_` method of a script that extends it, in a scene of its own. A test fails if it
## leaves a line in Godot's log that it did not expect.

const Parts := preload("parts.gd")
const MOST_TICKS := 100_000


class Log:
	extends Logger
	var lines := []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		lines.append(code + rationale)


var scene: Node3D
var combat: HindsightMatch

var _log := Log.new()
var _failures := []


func _initialize():
	OS.add_logger(_log)
	var passed := 0
	for method in get_method_list():
		if not method.name.begins_with("test_"):
			continue
		await physics_frame
		scene = Node3D.new()
		combat = HindsightMatch.new()
		scene.add_child(combat)
		root.add_child(scene)
		await call(method.name)
		scene.free()
		for failure in _failures + _log.lines:
			print("FAILED %s: %s" % [method.name, failure])
		passed += int(_failures.is_empty() and _log.lines.is_empty())
		_failures.clear()
		_log.lines.clear()
	print("%d passed" % passed)
	OS.remove_logger(_log)
	quit()


func expect(actual, expected):
	if not is_same(actual, expected) and (typeof(actual) != typeof(expected) or actual != expected):
		_failures.append("line %d has %s, not %s" % [get_stack()[1].line, actual, expected])


func expect_logged(part):
	var found = _log.lines.filter(func(line): return part in line)
	if found.size() != 1:
		_failures.append("%d lines have: %s" % [found.size(), part])
	_log.lines = _log.lines.filter(func(line): return not part in line)


func forget_log():
	_log.lines.clear()


func ticks(count):
	for i in count:
		await physics_frame


## Waits for as long as a remote match may need.
func until(condition):
	for i in MOST_TICKS:
		if condition.call():
			return
		await physics_frame
		OS.delay_usec(500 if combat.mode == HindsightMatch.Mode.REMOTE else 0)
	_failures.append("what it waited for did not happen")


## The arguments of each time that a signal comes from now on.
func collect(source):
	var heard := []
	source.connect(func(argument): heard.append(argument))
	return heard


## The verdict of a command that has just been sent.
func verdict_of(id):
	var verdicts = collect(combat.answered)
	var is_it = func(verdict): return verdict.command_id == id
	await until(func(): return verdicts.any(is_it))
	return verdicts.filter(is_it).front()


## Fires from the shooter's eye, waits out the rifle's interval, and gives the hits.
func shoot(shooter, point, stamp = PackedInt64Array()):
	var hits = collect(combat.hit)
	var eye = shooter.actor.rig.eye_position()
	expect(
		(await verdict_of(shooter.actor.fire("rifle", eye, point - eye, stamp))).outcome, "ACCEPTED"
	)
	await ticks(7)
	return hits.duplicate()


## Two soldiers who stand still, 10 m apart, in an open match.
func add_pair():
	var pair = [
		Parts.add_soldier(scene, Vector3.ZERO), Parts.add_soldier(scene, Vector3(0, 0, -10))
	]
	for soldier in pair:
		soldier.pose(0.0, 0.2, 1.1)
	await until(func(): return combat.is_open)
	await ticks(2)
	return pair


func head(soldier):
	return Parts.head_of(soldier).global_position


func write_rules(text):
	DirAccess.make_dir_recursive_absolute("user://rulesets")
	FileAccess.open("user://rulesets/rules.yaml", FileAccess.WRITE).store_string(text)
	combat.rules_file = "user://rulesets/rules.yaml"
