extends "case.gd"
## The ray check finds what is wrong with a scene, and says why.


func check_after(change):
	combat.rules_file = ""
	combat.open()
	await until(func(): return combat.is_open)
	change.call()
	await ticks(2)
	forget_log()
	var check := HindsightRayCheck.new()
	await check.run(combat, 300)
	return check


func expect_cause(check, part):
	expect(check.fault_count > 0, true)
	var causes = check.differences.keys()
	causes.sort_custom(func(a, b): return check.differences[a].size() > check.differences[b].size())
	expect(part if not causes.is_empty() and part in causes[0] else check.report(), part)


func add_floor():
	Parts.add_body(scene, Parts.box(Vector3(6, 1, 6)), Vector3.DOWN)


func test_a_wall_that_came_late():
	add_floor()
	var build = func():
		Parts.add_body(scene, Parts.box(Vector3.ONE * 2), Vector3.ZERO).name = "Late"
	var check = await check_after(build)
	expect_cause(check, "came after the level was read")
	expect("/Late at (" in check.report(), true)


func test_a_wall_that_has_gone():
	add_floor()
	var wall = Parts.add_body(scene, Parts.box(Vector3.ONE * 2), Vector3.ZERO)
	expect_cause(await check_after(wall.free), "has since moved or gone")


func test_a_wall_that_has_moved():
	var wall = Parts.add_body(scene, Parts.box(Vector3(6, 1, 6)), Vector3.ZERO)
	expect_cause(await check_after(func(): wall.position.y = 0.5), "add a HindsightObstacle")


func test_a_crate_with_no_node():
	add_floor()
	Parts.add_body(scene, Parts.box(Vector3.ONE * 2), Vector3.ZERO, RigidBody3D.new()).freeze = true
	expect_cause(await check_after(func(): pass), "a body that moves")


func test_a_sheet_from_behind():
	add_floor()
	var down := Transform3D(Basis(Vector3.RIGHT, PI / 2) * 4, Vector3.UP)
	Parts.add_body(scene, QuadMesh.new().create_trimesh_shape(), down)
	expect_cause(await check_after(func(): pass), "back faces")


func test_a_body_that_moves_between_ticks():
	var soldier = Parts.add_soldier(scene, Vector3.ZERO)
	var run = func(): soldier.position.x += 0.08
	var check = await check_after(func(): process_frame.connect(run))
	process_frame.disconnect(run)
	expect_cause(check, "outside the physics tick")
