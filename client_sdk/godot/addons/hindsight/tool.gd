extends SceneTree
## Checks or saves a scene from the command line. Run it with no arguments for its usage.

const USAGE := """Usage: godot --headless -s addons/hindsight/tool.gd -- COMMAND
  check SCENE [RAYS]      compare Hindsight's rays with Godot's while the scene runs (1000)
  save SCENE FOLDER NAME  write its rules, rigs and level into a service's content folder"""
const BAD_USAGE := 2
const PATIENCE_MS := 60_000


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var has_count := words.size() == 3 and words[2].is_valid_int() and words[2].to_int() > 0
	var is_check := (words.size() == 2 or has_count) and words[0] == "check"
	if not is_check and not (words.size() == 4 and words[0] == "save"):
		printerr(USAGE)
		quit(BAD_USAGE)
		return
	var combat := await _start(words[1])
	var is_good := combat != null
	if is_good and is_check:
		is_good = await _check(combat, words[2].to_int() if has_count else 1000)
	elif is_good:
		is_good = combat.save_content(words[2], words[3])
	quit(0 if is_good else 1)


# The scene's match, or one with no rules if it has none.
func _start(path: String) -> HindsightMatch:
	var packed: PackedScene = load(path) as PackedScene if ResourceLoader.exists(path) else null
	if packed == null:
		printerr("There is no scene " + path)
		return null
	var scene := packed.instantiate()
	root.add_child(scene)
	current_scene = scene
	# CSG is built a frame after it enters the tree.
	await process_frame
	await process_frame
	# A scene that has joined a server would run no match.
	get_multiplayer().multiplayer_peer = OfflineMultiplayerPeer.new()
	for node in root.find_children("*", "", true, false):
		if node is HindsightMatch:
			return node
	var combat := HindsightMatch.new()
	combat.rules_file = ""
	root.add_child(combat)
	return combat


func _check(combat: HindsightMatch, rays: int) -> bool:
	var failures: Array[String] = []
	combat.failed.connect(failures.append)
	if not combat.is_open:
		# The rules may name rigs that come only with the players.
		combat.rules_file = ""
		combat.open()
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not combat.is_open and failures.is_empty():
		if Time.get_ticks_msec() > deadline_ms:
			printerr("The match did not open. The scene must not pause, or join a server.")
			return false
		await physics_frame
	var check := HindsightRayCheck.new()
	await check.run(combat, rays)
	print(check.report())
	var has_struck := check.struck.keys() != ["nothing"]
	return has_struck and check.ray_count == rays and check.fault_count == 0
