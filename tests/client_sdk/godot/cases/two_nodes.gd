extends Node3D
## A whole game for a new project: a match, two actors, and a headshot at the past.
## With arguments, the match is on that service, with that saved content.

var _combat := HindsightMatch.new()


func _ready():
	var words := OS.get_cmdline_user_args()
	if words.size() == 2:
		_combat.mode = HindsightMatch.Mode.REMOTE
		_combat.addresses = [words[0]]
		_combat.content_name = words[1]
	add_child(_combat)
	var shooter = _add_player(Vector3.ZERO)
	var target = _add_player(Vector3(0, 0, -10))
	var wall := CSGBox3D.new()
	wall.use_collision = true
	wall.position.z = 4.5
	add_child(wall)
	_combat.hit.connect(func(hit): print(hit.zone, " for ", hit.damage))
	_combat.failed.connect(func(_message): get_tree().quit(1))
	var seen_us = await _combat.ticked
	target.body.position.x = 3.0
	await _combat.ticked
	shooter.fire("rifle", Vector3.ZERO, Vector3.FORWARD, [seen_us])
	await _combat.hit
	var ray = {"origin": Vector3.BACK, "direction": Vector3.BACK, "range": 9}
	_combat.command({"query": {"ray": ray}})
	print("wall at ", (await _combat.answered).fields.query.found[0].distance)
	# The addon's tool ends the run itself.
	if get_tree().get_script() == null:
		get_tree().quit()


func _add_player(place):
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Head")
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = "Head"
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	var actor := HindsightActor.new()
	attachment.add_child(shape)
	skeleton.add_child(attachment)
	skeleton.add_child(actor)
	skeleton.position = place
	add_child(skeleton)
	return actor
