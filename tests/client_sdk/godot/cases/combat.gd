extends "case.gd"
## What a game does with the nodes. With an address as its argument, the match is remote.


func add_pair():
	if not OS.get_cmdline_user_args().is_empty():
		combat.mode = HindsightMatch.Mode.REMOTE
		combat.addresses = OS.get_cmdline_user_args()
	return await super()


func test_two_headshots_kill_and_every_signal_says_so():
	var pair = await add_pair()
	var victim = pair[1].actor
	var damages = collect(victim.damaged)
	var deaths = collect(combat.died)
	var shots = collect(combat.shot_fired)
	var batches = collect(combat.cosmetics)
	var hit = (await shoot(pair[0], head(pair[1])))[0]
	expect([hit.source, hit.target], [pair[0].actor, victim])
	expect([hit.hitbox, hit.zone, hit.damage], ["Head", "Hit.Zone.Head", 70.0])
	expect(snappedf(hit.point.distance_to(head(pair[1])), 0.001), 0.12)
	expect(
		[damages[0].health_left, victim.attributes["Health"], victim.is_alive], [30.0, 30.0, true]
	)
	expect([shots[0].impacts[0].actor_id, shots[0].impacts[0].point], [victim.actor_id, hit.point])
	expect(HindsightShot.all_in(batches[0])[0].shooter_id, pair[0].actor.actor_id)
	await shoot(pair[0], head(pair[1]))
	expect([damages[1].is_fatal, victim.is_alive], [true, false])
	expect([deaths[0].actor, deaths[0].killer, deaths[0].weapon], [victim, pair[0].actor, "rifle"])
	expect(await shoot(pair[0], head(pair[1])), [])
	victim.respawn()
	await until(func(): return victim.attributes.get("Health") == 100.0)
	expect([victim.life, victim.is_alive], [2, true])
	victim.kill()
	await until(func(): return deaths.size() == 2)
	expect(deaths[1].killer, null)


func test_a_stamp_rewinds_the_target_and_a_door():
	var door = Parts.add_obstacle(scene, Vector3(4, 4, 0.2), Vector3(9, 1, -5))
	var pair = await add_pair()
	var seen = head(pair[1])
	var stamp := PackedInt64Array([combat.time_us])
	pair[1].position.x = 1.0
	door.position.x = 0.0
	await ticks(3)
	expect((await shoot(pair[0], seen, stamp))[0].hitbox, "Head")
	expect((await shoot(pair[0], head(pair[1])))[0].target, HindsightActor.of_body(door))


func test_a_rider_hits_another_where_the_train_is_now():
	var train = Parts.add_body(scene, Parts.box(Vector3(4, 0.2, 30)), Vector3(0, -0.2, 0))
	var carrier := HindsightCarrier.new()
	carrier.deck = Parts.add_body(train, Parts.box(Vector3(4, 4, 30)), Vector3.UP * 2, Area3D.new())
	train.add_child(carrier)
	var pair = await add_pair()
	await until(func(): return pair[1].actor.carrier == carrier)
	for soldier in pair:
		soldier.reparent(train)
	var drive = func(): train.position.x += 0.4
	physics_frame.connect(drive)
	await ticks(10)
	var hits = collect(combat.hit)
	var eye = train.to_local(head(pair[0]))
	var stamp := PackedInt64Array([combat.time_us - 100_000])
	await verdict_of(
		pair[0].actor.fire_aboard("rifle", eye, train.to_local(head(pair[1])) - eye, stamp)
	)
	expect(hits.map(func(hit): return hit.hitbox), ["Head"])
	expect(pair[1].actor.life, 1)
	physics_frame.disconnect(drive)


func test_a_crate_breaks_and_a_wall_has_its_surface():
	var crate := HindsightObstacle.new()
	crate.max_health = 30.0
	var body = Parts.add_obstacle(scene, Vector3.ONE, Vector3(0, 1.6, -3), crate)
	crate.died.connect(func(_death): body.queue_free())
	var wall = Parts.add_body(scene, Parts.box(Vector3(9, 9, 1)), Vector3(0, 0, -6))
	wall.set_meta("hindsight_surface", "brick")
	var pair = await add_pair()
	var shots = collect(combat.shot_fired)
	await shoot(pair[0], head(pair[1]))
	expect(is_instance_valid(body), false)
	expect(await shoot(pair[0], head(pair[1])), [])
	expect([shots[1].impacts[0].surface, shots[1].impacts[0].point.z], ["brick", -5.5])


func test_a_shape_that_is_disabled_or_freed_is_not_hit():
	var pair = await add_pair()
	var aim = head(pair[1])
	Parts.head_of(pair[1]).disabled = true
	expect(await shoot(pair[0], aim), [])
	Parts.head_of(pair[1]).disabled = false
	expect((await shoot(pair[0], aim)).size(), 1)
	Parts.head_of(pair[1]).free()
	expect(await shoot(pair[0], aim), [])


func test_an_actor_that_leaves_is_not_hit_and_a_latecomer_is():
	var pair = await add_pair()
	var aim = head(pair[1])
	pair[1].free()
	await ticks(1)
	expect(await shoot(pair[0], aim), [])
	Parts.add_soldier(scene, Vector3(0, 0, -10)).pose(0.0, 0.2, 1.1)
	expect((await shoot(pair[0], aim)).size(), 1)


func test_any_command_can_be_sent():
	var pair = await add_pair()
	await verdict_of(pair[1].actor.command({"deal_damage": {"amount": 15}}))
	expect(pair[1].actor.attributes["Health"], 85.0)
	var sight = {"line_of_sight": {"from": Vector3.ZERO, "to": Vector3.ONE}}
	expect((await verdict_of(combat.command({"query": sight}))).fields.query.clear, true)


func test_a_query_with_no_actor_is_rewound_too():
	await add_pair()
	await ticks(15)
	var stamp := PackedInt64Array([combat.time_us - 200_000])
	var query = {"overlap": {"radius": 1}}
	expect((await verdict_of(combat.command({"query": query}, null, stamp))).used_us, stamp[0])


func test_what_godots_physics_has_lost_stops_no_shot():
	var wall = Parts.add_body(scene, Parts.box(Vector3(9, 9, 1)), Vector3(0, 0, -2))
	wall.process_mode = Node.PROCESS_MODE_DISABLED
	var menu := SubViewport.new()
	menu.own_world_3d = true
	scene.add_child(menu)
	Parts.add_body(menu, Parts.box(Vector3(9, 9, 1)), Vector3(0, 0, -3))
	Parts.add_soldier(menu, Vector3(0, 0, -4))
	var door = Parts.add_obstacle(scene, Vector3(4, 4, 0.2), Vector3(0, 1, -5))
	door.collision_layer = 0
	var pair = await add_pair()
	var aim = head(pair[1])
	expect((await shoot(pair[0], aim))[0].target, pair[1].actor)
	pair[1].process_mode = Node.PROCESS_MODE_DISABLED
	expect(await shoot(pair[0], aim), [])
	door.collision_layer = 1
	expect((await shoot(pair[0], aim))[0].target.body, door)


func test_an_actor_that_lost_a_shape_respawns_and_a_paused_game_stores_no_shots():
	var pair = await add_pair()
	Parts.head_of(pair[1]).free()
	pair[1].actor.respawn()
	await ticks(2)
	expect(pair[1].actor.life, 2)
	paused = true
	expect(pair[0].actor.fire("rifle", head(pair[0]), Vector3.FORWARD, [combat.time_us]), 0)
	paused = false
