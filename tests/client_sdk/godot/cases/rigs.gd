extends "case.gd"
## How shapes become hitboxes.


func test_tags_come_from_metadata_or_else_from_the_bone():
	var soldier = Parts.SOLDIER.instantiate()
	soldier.get_node("Skeleton3D/Spine").set_meta("hindsight_tag", "Hit.Zone.Core")
	Parts.head_of(soldier).name = "Skull"
	var rig = soldier.get_node("HindsightActor").read_rig()
	expect(
		Array(rig.names), ["Hips", "Spine", "Skull", "ArmLeft", "ArmRight", "LegLeft", "LegRight"]
	)
	var zones = Array(rig.tags).map(func(tag): return tag.trim_prefix("Hit.Zone."))
	expect(zones, ["Stomach", "Core", "Head", "Limb.Arm", "Limb.Arm", "Limb.Leg", "Limb.Leg"])
	soldier.free()


func test_a_body_with_no_skeleton_is_hit_by_its_own_shape():
	var bodies := []
	for z in [0, -10]:
		var body := CharacterBody3D.new()
		body.add_child(HindsightActor.new())
		Parts.add_body(body, Parts.box(Vector3.ONE * 5), Vector3.ZERO, Area3D.new())
		bodies.append(Parts.add_body(scene, CapsuleShape3D.new(), Vector3(0, 1, z), body))
	var hits = collect(combat.hit)
	await verdict_of(HindsightActor.of_body(bodies[0]).fire("rifle", Vector3.UP, Vector3.FORWARD))
	expect([hits[0].distance, hits[0].damage], [9.5, 35.0])


func test_a_skeleton_in_centimetres_under_a_scaled_body_agrees_with_godot():
	var soldier = Parts.SOLDIER.instantiate()
	var skeleton = soldier.get_node("Skeleton3D")
	skeleton.scale = Vector3.ONE * 0.01
	skeleton.set_bone_rest(0, skeleton.get_bone_rest(0).scaled(Vector3.ONE * 100))
	skeleton.reset_bone_pose(0)
	soldier.scale = Vector3.ONE * 2
	scene.add_child(soldier)
	await until(func(): return combat.is_open)
	var check := HindsightRayCheck.new()
	await check.run(combat, 300)
	expect(check.fault_count, 0)
	expect(check.struck["actors' hitboxes"] > 200, true)


func test_the_pose_has_this_ticks_aim_and_animation():
	var pair = await add_pair()
	var before = head(pair[1])
	pair[1].pose(0.0, 0.0, 4.0)
	var query = {"hitboxes": {"actor_id": pair[1].actor.actor_id}}
	var verdict = await verdict_of(combat.command({"query": query}))
	var center = HindsightVerdict.Wire.vector(verdict.fields.query.hitboxes[2].sphere, "center")
	await ticks(3)
	expect(center.distance_to(before) > 0.3, true)
	expect(center.distance_to(head(pair[1])) < 0.001, true)


func test_a_spawners_scenes_give_their_rigs_before_any_is_spawned():
	var spawner := MultiplayerSpawner.new()
	spawner.add_spawnable_scene("res://soldier.tscn")
	scene.add_child(spawner)
	combat.open()
	await until(func(): return combat.is_open)
	var soldier = Parts.add_soldier(scene, Vector3.ZERO)
	await ticks(2)
	expect(soldier.actor.is_alive, true)


func test_a_capsule_with_only_a_head_and_a_hand_on_bones_is_hit_in_both():
	var pair := []
	for z in [0, -10]:
		var soldier = Parts.SOLDIER.instantiate()
		for bone in ["Hips", "Spine", "ArmLeft", "LegLeft", "LegRight"]:
			soldier.get_node("Skeleton3D/" + bone).free()
		soldier.position.z = z
		scene.add_child(soldier)
		soldier.pose(0.0, 0.2, 1.1)
		pair.append(soldier)
	await ticks(3)
	expect((await shoot(pair[0], Vector3(0, 0.6, -10)))[0].hitbox, "Movement")
	expect((await shoot(pair[0], head(pair[1]) + Vector3.DOWN * 0.05))[0].hitbox, "Head")
	pair[1].actor.respawn()
	await ticks(2)
	var check := HindsightRayCheck.new()
	await check.run(combat, 300)
	expect(check.fault_count, 0)


func test_a_marker_is_a_bone_that_the_rules_can_use():
	var archetypes := "archetypes: [{id: player, rig: player, eye_bone: AimTarget, any_weapon: true}]"
	write_rules(archetypes + "\nweapons: [{id: rifle, hitscan: {range: 9}}]")
	var soldier = Parts.add_soldier(scene, Vector3.RIGHT)
	soldier.actor.markers.append(soldier.get_node("AimTarget"))
	var shots = collect(combat.shot_fired)
	await verdict_of(soldier.actor.command({"fire": {"weapon": "rifle", "direction": Vector3.UP}}))
	expect(shots[0].origin.is_equal_approx(Vector3(1, 1.1, -2)), true)


func test_lifesteal_is_told_as_a_heal():
	var player := "{id: player, rig: player, max_health: 100, attributes: {Health: 50}"
	var rifle := "{id: rifle, damage: 30, hitscan: {range: 99}"
	var rules := "archetypes: [%s, any_weapon: true}]\nweapons: [%s, outcomes: [%s]}]"
	write_rules(rules % [player, rifle, "{heal: {of_damage: 0.5}, to: SOURCE}"])
	var pair = await add_pair()
	var heals = collect(combat.healed)
	await shoot(pair[0], head(pair[1]))
	expect([heals[0].target, heals[0].vital, heals[0].amount], [pair[0].actor, "Health", 15.0])
	expect(pair[0].actor.attributes["Health"], 65.0)


func test_a_match_that_is_an_autoload_reads_each_new_level():
	combat.reparent(root)
	var counts := []
	for walls in [2, 0]:
		var level := Node3D.new()
		Parts.add_soldier(level, Vector3.ZERO)
		for i in walls:
			Parts.add_body(level, Parts.box(Vector3.ONE), Vector3.RIGHT * 5)
		change_scene_to_node(level)
		await scene_changed
		await ticks(3)
		counts.append(combat.colliders.all.size() if combat.is_open else -1)
	unload_current_scene()
	combat.free()
	expect(counts, [2, 0])
