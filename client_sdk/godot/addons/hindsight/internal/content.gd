## Writes a project's rules and a scene's rigs as a ruleset in a content folder.
##
## rulesets/NAME.yaml includes a copy of the rules and a file of rigs, both in rulesets/NAME.godot/.

const Link := preload("link.gd")
const Wire := preload("wire.gd")
const Zones := preload("zones.gd")

const HEADING := "# Saved from Godot, and replaced by the next save."
const RIGS_FILE := "scene.rigs.json"
const RULES_EXTENSIONS: PackedStringArray = ["yaml", "yml", "json", "csv", "tsv", "txt"]

## The first thing that went wrong, or empty.
var error := ""

var _rules_file: String
# By their ids in lower case.
var _rigs: Dictionary[String, Dictionary] = {}
var _archetypes: Dictionary[String, Dictionary] = {}
var _tags: Dictionary[String, bool] = {}


## With no [param rules_file], each actor gets an archetype that has only its rig.
func _init(rules_file: String) -> void:
	_rules_file = ResourceUID.ensure_path(rules_file)


## The first actor with a rig's name defines it. The roster refuses any that differs.
func add_actor(actor: HindsightActor) -> void:
	var rig := actor.read_rig()
	if rig == null:
		return
	var archetype := actor.archetype_id(rig)
	var is_named := not actor.rig_name.is_empty() and actor.is_in_rules()
	var rig_id := actor.rig_name if is_named else archetype
	_rigs.get_or_add(rig_id.to_lower(), rig.to_wire(rig_id, actor.forward))
	# A tag of the game's own is for its rules to declare, so that a misspelt one is an error.
	for tag in rig.tags:
		if tag in Zones.all() or (_rules_file.is_empty() and not tag.is_empty()):
			_tags[tag] = true
	if _rules_file.is_empty() or not actor.is_in_rules():
		var fields := {"id": archetype, "rig": rig_id, "obstacle": actor is HindsightObstacle}
		if actor is HindsightObstacle:
			fields["max_health"] = (actor as HindsightObstacle).max_health
		_archetypes.get_or_add(archetype.to_lower(), fields)


func add_scene(scene: PackedScene) -> void:
	var root := scene.instantiate()
	for node in root.find_children("*", "", true, false):
		if node is HindsightActor:
			add_actor(node as HindsightActor)
	root.free()


func save_ruleset(folder: String, name: String) -> void:
	var path := folder.path_join("rulesets/%s.yaml" % name)
	if (
		FileAccess.file_exists(path)
		and not FileAccess.get_file_as_string(path).begins_with(HEADING)
	):
		_fail("%s was not saved from Godot, and would be overwritten" % path)
		return
	var parts := name + ".godot"
	var includes: PackedStringArray = [parts.path_join(RIGS_FILE)]
	if not _rules_file.is_empty():
		includes.append(parts.path_join(_rules_file.get_file()))
		_copy_rules(folder.path_join("rulesets").path_join(parts))
	var rigs := {"tags": _tags.keys(), "rigs": _rigs.values(), "archetypes": _archetypes.values()}
	write(path.get_base_dir().path_join(includes[0]), Wire.to_json(rigs).to_utf8_buffer())
	write(path, ("%s\ninclude: %s\n" % [HEADING, JSON.stringify(includes)]).to_utf8_buffer())


## The rules with their includes, tables and rigs, as a Ruleset message.
func read_ruleset() -> Dictionary:
	# It is deleted with its object.
	var temporary := DirAccess.create_temp("hindsight")
	if temporary == null:
		_fail("no temporary folder can be made: " + error_string(DirAccess.get_open_error()))
		return {}
	var folder := temporary.get_current_dir()
	save_ruleset(folder, "game")
	if not error.is_empty():
		return {}
	var link := Link.new()
	link.open(false, {"content_folder": folder}, {"ruleset_name": "game", "return_ruleset": true})
	var ready := link.poll_ready() if link.error.is_empty() else {}
	if not link.error.is_empty():
		var copy := folder.path_join("rulesets/game.godot")
		_fail(link.error.replace(copy, _rules_file.get_base_dir()) + _rigs_hint(link.error))
	return Wire.part(ready, "ruleset")


## Does nothing after an error. A server that watches the folder never sees half of the file.
func write(path: String, bytes: PackedByteArray) -> void:
	if not error.is_empty():
		return
	var partial := path.get_base_dir().path_join("." + path.get_file())
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(partial, FileAccess.WRITE)
	if file == null:
		_fail("%s cannot be written: %s" % [path, error_string(FileAccess.get_open_error())])
		return
	file.store_buffer(bytes)
	file.close()
	if (
		FileAccess.get_size(partial) != bytes.size()
		or DirAccess.rename_absolute(partial, path) != OK
	):
		_fail("%s cannot be written whole" % path)


func _copy_rules(to: String) -> void:
	var from := _rules_file.get_base_dir()
	if not FileAccess.file_exists(_rules_file):
		const REMEDY := "; enable the Hindsight plugin in Project Settings, and export again"
		_fail("there is no file " + _rules_file + ("" if OS.has_feature("editor") else REMEDY))
	elif from.get_file() != "rulesets":
		_fail("%s must be in a folder called `rulesets`, or it is not exported" % _rules_file)
	elif ProjectSettings.globalize_path(to).begins_with(ProjectSettings.globalize_path(from) + "/"):
		_fail("the content folder must be another than the one that holds " + from)
	else:
		_copy_folder(from, to)


func _copy_folder(from: String, to: String) -> void:
	for file in DirAccess.get_files_at(from):
		if file.get_extension().to_lower() in RULES_EXTENSIONS:
			write(to.path_join(file), FileAccess.get_file_as_bytes(from.path_join(file)))
	for inner in DirAccess.get_directories_at(from):
		_copy_folder(from.path_join(inner), to.path_join(inner))


func _rigs_hint(message: String) -> String:
	var hints := {
		".rig: ": "Rigs come from the actors in the tree, and from the match's Actor Scenes.",
		RIGS_FILE: "That file is made from the scene. Declare each `hindsight_tag` in `tags`.",
		"`bones`": "An actor's bones are its hitboxes and its Markers.",
	}
	for part: String in hints:
		if message.contains(part):
			return "\n%s" % hints[part]
	return ""


func _fail(message: String) -> void:
	if error.is_empty():
		error = message
