extends "case.gd"
## Each mistake is named in Godot's log, and the game goes on.


func test_a_mistake_in_the_rules_has_its_file_and_line():
	write_rules("weapons:\n  - {id: rifle, damge: 3}")
	var failures = collect(combat.failed)
	Parts.add_soldier(scene, Vector3.ZERO)
	await ticks(5)
	expect([failures.size(), combat.is_open], [1, false])
	expect_logged("user://rulesets/rules.yaml:2: ")


func test_rules_that_are_missing_or_would_not_be_exported():
	for path in ["res://rulesets/none.yaml", "res://project.godot"]:
		combat.rules_file = path
		combat.open()
		await ticks(2)
	expect_logged("there is no file res://rulesets/none.yaml")
	expect_logged("must be in a folder called `rulesets`")


func test_a_rig_that_no_scene_supplies():
	combat.open()
	await ticks(2)
	expect_logged("Rigs come from the actors in the tree")


func test_actors_that_cannot_spawn_leave_the_others_playing():
	var pair = await add_pair()
	Parts.add_soldier(scene, Vector3.RIGHT * 5).actor.archetype = "ghost"
	Parts.head_of(Parts.add_soldier(scene, Vector3.RIGHT * 7)).shape = SphereShape3D.new()
	Parts.add_soldier(scene, Vector3.RIGHT * 9).actor.team = -1
	Parts.add_obstacle(scene, Vector3.ONE, Vector3.LEFT * 5)
	var flat := Node.new()
	flat.add_child(HindsightActor.new())
	scene.add_child(flat)
	expect((await shoot(pair[0], head(pair[1]))).size(), 1)
	expect_logged('the rules have no archetype "ghost"')
	expect_logged('its hitboxes are not those of the rig "player" that the match has: Head')
	expect_logged("its team is -1")
	expect_logged("knows no obstacle of this shape")
	expect_logged("its parent must be a Node3D")


func test_whatever_a_player_sends_is_refused_alone():
	var pair = await add_pair()
	var actor = pair[0].actor
	var verdicts = collect(combat.answered)
	var eye = head(pair[0])
	actor.fire("rifle", eye, Vector3(NAN, 0, 1))
	actor.fire("rifle", Vector3.INF, Vector3.FORWARD)
	actor.command({"fier": {}})
	actor.reload("x".repeat(1_000_000))
	actor.fire('"}\\\v\u0001', eye, Vector3.FORWARD)
	actor.fire("rifle", Vector3(50, 0, 0), Vector3.FORWARD, [-(1 << 62), 1 << 62, 0, 0])
	expect((await shoot(pair[0], head(pair[1]))).size(), 1)
	expect(verdicts.filter(func(verdict): return verdict.outcome != "ACCEPTED").size(), 6)
	expect_logged("refused as MALFORMED")
	expect_logged("refused as UNKNOWN_WEAPON")


func test_shapes_that_cannot_be_hitboxes():
	var door = Parts.add_obstacle(scene, Vector3.ONE, Vector3.LEFT * 5)
	var round_part := CollisionShape3D.new()
	round_part.shape = CylinderShape3D.new()
	door.add_child(round_part)
	Parts.add_body(scene, Parts.box(Vector3.ONE), Vector3.LEFT * 9, AnimatableBody3D.new())
	await add_pair()
	expect_logged("is CylinderShape3D, and cannot be hit")
	expect_logged("stops no shot until it has a HindsightObstacle")
	door.get_child(1).shape.size.y = 3.0
	expect_logged("a hitbox was resized")


func test_a_service_that_is_not_there():
	combat.mode = HindsightMatch.Mode.REMOTE
	combat.addresses = ["unix:" + ProjectSettings.globalize_path("user://no.sock")]
	combat.client_options = {"give_up_ms": 200}
	var failures = collect(combat.failed)
	var soldier = Parts.add_soldier(scene, Vector3.ZERO)
	await until(func(): return not failures.is_empty())
	expect_logged("no.sock")
	expect(soldier.actor.reload("rifle"), 0)
	expect_logged("no match is open")
	combat.mode = HindsightMatch.Mode.EMBEDDED
	combat.open()
	await until(func(): return soldier.actor.is_alive)


func test_a_listener_may_free_an_actor_or_close_the_match():
	var pair = await add_pair()
	var aim = head(pair[1])
	combat.hit.connect(func(hit): hit.target.body.free())
	combat.damaged.connect(func(_damage): combat.close())
	await shoot(pair[0], aim)
	expect([is_instance_valid(pair[1]), combat.is_open], [false, false])


func test_the_native_class_refuses_any_misuse():
	var native = ClassDB.instantiate(&"HindsightNative")
	expect(native.submit(1), "the match is not open")
	expect(native.open(1, 2), "argument 2 is missing, or is of the wrong type")
	expect(native.open(false, "{}", '{"ruleset": {}}'), PackedByteArray())
	expect(native.open(false, "{}", "{}"), "the match is open already")
	var short := PackedFloat32Array([1.0])
	expect(
		native.add_pose(1, short, 1.0, short, 0, false),
		"the root and each bone must be seven numbers"
	)


func test_saving_overwrites_no_ruleset_of_another():
	write_rules("tags: [Mine]")
	combat.rules_file = ""
	expect(combat.save_content("user://", "rules"), false)
	expect_logged("would be overwritten")
	expect(FileAccess.get_file_as_string("user://rulesets/rules.yaml"), "tags: [Mine]")


func test_a_static_body_that_goes_moves_or_comes():
	var wall = Parts.add_body(scene, Parts.box(Vector3.ONE), Vector3.LEFT * 5)
	await add_pair()
	var changes = {
		"has moved": func(): wall.position.y += 1.0,
		"has gone": wall.queue_free,
		"has come": func(): Parts.add_body(scene, Parts.box(Vector3.ONE), Vector3.LEFT * 5),
	}
	for words in changes:
		changes[words].call()
		await ticks(4)
		expect_logged(words)
		combat.open()
		await ticks(2)


func test_a_new_team_with_no_respawn():
	var pair = await add_pair()
	pair[0].actor.team = 2
	pair[0].actor.respawn()
	pair[1].actor.team = 2
	await ticks(3)
	expect_logged("%s keeps its old team" % pair[1].actor.get_path())


func test_a_misspelt_tag():
	Parts.head_of(Parts.add_soldier(scene, Vector3.ZERO)).set_meta("hindsight_tag", "head")
	await ticks(2)
	expect_logged("Declare each `hindsight_tag`")


func test_bones_whose_names_show_no_head():
	var soldier = Parts.SOLDIER.instantiate()
	var skeleton = soldier.get_node("Skeleton3D")
	soldier.get_node("AnimationPlayer").autoplay = ""
	skeleton.get_node("Aim").free()
	for attachment in skeleton.get_children():
		skeleton.set_bone_name(attachment.bone_idx, "骨%d" % attachment.bone_idx)
		attachment.bone_name = "骨%d" % attachment.bone_idx
	scene.add_child(soldier)
	await ticks(2)
	expect_logged("has no head")


func test_a_recording_goes_where_godots_path_says():
	var folder := "user://recordings-%d" % randi()
	combat.client_options = {"record_folder": folder}
	await add_pair()
	combat.close()
	expect(DirAccess.get_files_at(folder).size(), 1)
