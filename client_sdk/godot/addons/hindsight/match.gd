class_name HindsightMatch
extends Node
## Resolves combat for the [HindsightActor]s and static bodies under its parent.
##
## It runs on the server alone. It opens in the first tick that has an actor, sends every pose at
## the end of each physics tick, and reports what happened through its signals.

## The match is running.
signal opened
## It could not open, or has ended. The cause is in Godot's log too.
signal failed(message: String)
## This tick's poses have been read. Send clients their snapshot now, with this time.
signal ticked(time_us: int)
## A command was accepted or refused.
signal answered(verdict: HindsightVerdict)
## A pellet, blade or blast struck an actor.
signal hit(hit: HindsightHit)
## Health was lost. The pellets of one shot are summed.
signal damaged(damage: HindsightDamage)
signal healed(healing: HindsightHealing)
signal died(death: HindsightDeath)
## A muzzle flash, with its impacts and tracers.
signal shot_fired(shot: HindsightShot)
## All that players should see and hear, as a CosmeticBatch message that an RPC can carry.
signal cosmetics(batch: Dictionary)

enum Mode {
	## The engine runs in this process.
	EMBEDDED,
	## It runs in `hindsight serve`, and results come a little after their tick.
	REMOTE,
}

const Colliders := preload("internal/colliders.gd")
const Commands := preload("internal/commands.gd")
const Content := preload("internal/content.gd")
const Level := preload("internal/level.gd")
const LevelWatch := preload("internal/level_watch.gd")
const Link := preload("internal/link.gd")
const News := preload("internal/news.gd")
const Roster := preload("internal/roster.gd")
const Wire := preload("internal/wire.gd")
## Marks its parent, for actors to find.
const META := &"_hindsight_match"
const US_PER_SECOND := 1_000_000

@export var mode := Mode.EMBEDDED
## A ruleset in a folder called [code]rulesets[/code]. The scene's actors supply its rigs.
@export_file("*.yaml", "*.yml", "*.json")
var rules_file := "res://addons/hindsight/rulesets/starter.yaml"
## Scenes whose actors may come after it opens. Those of a [MultiplayerSpawner] need not be listed.
@export var actor_scenes: Array[PackedScene] = []
## Static bodies on these layers stop shots.
@export_flags_3d_physics var level_layers := 0xFFFFFFFF
## How long clients hold snapshots back: their [member HindsightTimeline.delay_ms].
@export var interpolation_delay_ms := 100.0
## If this is off, call [method open].
@export var open_automatically := true

@export_group("Service")
## For a remote match, as HOST:PORT.
@export var addresses: PackedStringArray = ["127.0.0.1:50051"]
## The name that [method save_content] was given. If set, the rules and the level come from the
## service's content folder, and not from this scene.
@export var content_name := ""
## More fields of a ClientOptions message, such as [code]record_folder[/code].
@export var client_options := {}
## More fields of a MatchSetup message, such as [code]seed[/code].
@export var setup := {}

## The match clock, as of the present tick or else the last.
var time_us := 0
var is_open := false
var roster := Roster.new()
var commands := Commands.new()
## The static bodies as they were when it opened. Null with a [member content_name].
var colliders: Colliders

var _link: Link
var _news := News.new()
var _watch: LevelWatch
# It starts at the process's age, so that clients' clocks run on from one level to the next.
var _seconds := Time.get_ticks_usec() / float(US_PER_SECOND)
var _scene_id := 0
var _must_open := false
var _is_stopped := false


func _enter_tree() -> void:
	if get_parent().has_meta(META):
		push_error(
			"Hindsight: %s has two matches, and actors join only one" % get_parent().get_path()
		)
	get_parent().set_meta(META, self)
	get_tree().call_group(HindsightActor.GROUP, &"find_match")


func _exit_tree() -> void:
	_drop_link()
	get_parent().set_meta(META, null)
	for actor: HindsightActor in roster.actors.values():
		roster.leave(actor)
		actor.combat = null


func _physics_process(_delta: float) -> void:
	# Clients follow it by their own clocks, so the time scale must not slow it.
	_seconds += 1.0 / Engine.physics_ticks_per_second
	time_us = roundi(_seconds * US_PER_SECOND)
	# By then every script has run, and every skeleton has been through its modifiers.
	_end_tick.call_deferred()


func _process(_delta: float) -> void:
	if mode == Mode.REMOTE:
		_read_results()


## Starts a match at the end of this tick, in place of any that is running. Every actor spawns anew.
func open() -> void:
	_drop_link()
	_must_open = true
	_is_stopped = false


## Ends the match, until [method open] is called.
func close() -> void:
	_drop_link()
	_must_open = false
	_is_stopped = true


## Sends any Command message in this tick, and returns its id, or 0 if no match can take it.
## [param actor] may be null for a query or an explosion.
func command(fields: Dictionary, actor: HindsightActor = null, stamp := PackedInt64Array()) -> int:
	if _link == null and not _is_due_to_open():
		push_error("Hindsight: a command was dropped, since no match is open on this peer")
		return 0
	# Players must not store up shots while the game is paused.
	if not stamp.is_empty() and not can_process():
		return 0
	var latency := {}
	if actor != null and not stamp.is_empty():
		latency = Commands.latency_of(actor, interpolation_delay_ms)
	return commands.add(fields, actor.actor_id if actor != null else 0, stamp, latency)


## Writes the rules, the rigs and the level into a content folder, for [member content_name].
func save_content(folder: String, as_name: String) -> bool:
	var content := _gather_content()
	content.read_ruleset()
	if not as_name.is_valid_filename() or as_name.begins_with("."):
		content.error = '"%s" cannot be the name of a file' % as_name
	var link := Link.new()
	var level := link.pack_level(Level.new(_gather_colliders()).wire)
	if content.error.is_empty():
		content.error = link.error
	content.save_ruleset(folder, as_name)
	content.write(folder.path_join("levels/%s.hslevel" % as_name), level)
	if not content.error.is_empty():
		push_error("Hindsight: " + content.error)
	return content.error.is_empty()


func _end_tick() -> void:
	if not is_inside_tree():
		return
	if not _is_server():
		# The game may have been offline until it joined a server.
		if _link != null:
			_drop_link()
		return
	_follow_current_scene()
	if _link == null and _is_due_to_open():
		_start_opening()
	if _link != null and not is_open:
		_poll_opening()
	if is_open:
		_submit()


func _is_server() -> bool:
	var peer := multiplayer.multiplayer_peer
	if peer == null:
		return true
	return peer.get_connection_status() == peer.CONNECTION_CONNECTED and multiplayer.is_server()


func _is_due_to_open() -> bool:
	if _is_stopped or not is_inside_tree() or not _is_server():
		return false
	# Players may come after the doors, and bring the rigs that the rules name.
	var is_player := func(actor: HindsightActor) -> bool: return not actor is HindsightObstacle
	return _must_open or (open_automatically and roster.actors.values().any(is_player))


func _start_opening() -> void:
	var whole_setup := {"seed": randi(), "return_ruleset": true}
	if content_name.is_empty():
		var content := _gather_content()
		whole_setup["ruleset"] = content.read_ruleset()
		if not content.error.is_empty():
			_fail(content.error)
			return
		colliders = _gather_colliders()
		_watch = LevelWatch.new(colliders, get_tree())
		whole_setup["level"] = Level.new(colliders).wire
	else:
		colliders = null
		whole_setup["ruleset_name"] = content_name
		whole_setup["level_name"] = content_name
	var options := _with_real_paths(client_options).merged({"addresses": addresses})
	_link = Link.new()
	_link.open(mode == Mode.REMOTE, options, setup.merged(whole_setup))
	_check_link()


func _poll_opening() -> void:
	var answer := _link.poll_ready()
	if _check_link() and not answer.is_empty():
		roster.begin(Wire.part(answer, "ruleset"))
		is_open = true
		opened.emit()


func _submit() -> void:
	if _watch != null:
		_watch.look()
	roster.add_to_frame(_link)
	var refused := commands.add_to_frame(_link)
	_link.submit(time_us)
	if not _check_link():
		return
	ticked.emit(time_us)
	_news.announce(self, {"verdicts": refused})
	_read_results()


# Any listener may close the match.
func _read_results() -> void:
	while is_open:
		var result := _link.poll()
		if not _check_link() or result.is_empty():
			return
		_news.announce(self, result)


func _gather_content() -> Content:
	var content := Content.new(rules_file)
	for actor: HindsightActor in roster.actors.values():
		content.add_actor(actor)
	var scenes := actor_scenes.duplicate()
	for spawner: MultiplayerSpawner in get_parent().find_children(
		"*", "MultiplayerSpawner", true, false
	):
		for i in spawner.get_spawnable_scene_count():
			scenes.append(load(spawner.get_spawnable_scene(i)))
	for scene: PackedScene in scenes:
		if scene != null:
			content.add_scene(scene)
	return content


func _gather_colliders() -> Colliders:
	var found := Colliders.new(get_parent(), level_layers)
	if not found.moving.is_empty():
		const UNSEEN := "Hindsight: %s stops no shot until it has a HindsightObstacle (%d such bodies)"
		push_warning(UNSEEN % [found.moving[0].get_path(), found.moving.size()])
	return found


# An autoload outlives its level.
func _follow_current_scene() -> void:
	var scene := get_tree().current_scene
	var scene_id := scene.get_instance_id() if scene != null else 0
	if scene_id != _scene_id and _link != null and get_parent() == get_tree().root:
		_drop_link()
	_scene_id = scene_id


# The library does not know res:// and user://.
static func _with_real_paths(options: Dictionary) -> Dictionary:
	var real := options.duplicate()
	for field: String in options:
		if options[field] is Dictionary:
			real[field] = _with_real_paths(Wire.part(options, field))
		elif field.ends_with("_folder") or field.ends_with("_file"):
			real[field] = ProjectSettings.globalize_path(str(options[field]))
	return real


func _check_link() -> bool:
	if not _link.error.is_empty():
		_fail(_link.error)
	return _link != null


func _fail(message: String) -> void:
	close()
	push_error("Hindsight: " + message)
	failed.emit(message)


func _drop_link() -> void:
	_link = null
	_watch = null
	is_open = false
	commands.clear()
	roster.end()
