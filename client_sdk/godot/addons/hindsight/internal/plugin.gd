@tool
extends EditorPlugin
## Exports the rules in each folder called [code]rulesets[/code], which Godot would leave out.
##
## YAML elsewhere in a project is left alone, since it may hold what players must not get.

var _exporter := RulesExporter.new()


class RulesExporter:
	extends EditorExportPlugin

	# Godot exports JSON by itself.
	const EXTENSIONS: PackedStringArray = ["yaml", "yml", "csv", "tsv", "txt"]

	func _get_name() -> String:
		return "Hindsight"

	func _export_begin(
		_features: PackedStringArray, _debug: bool, _path: String, _flags: int
	) -> void:
		_add_folder("res://")

	func _add_folder(folder: String) -> void:
		if FileAccess.file_exists(folder.path_join(".gdignore")):
			return
		for file in DirAccess.get_files_at(folder):
			var path := folder.path_join(file)
			if path.contains("/rulesets/") and file.get_extension().to_lower() in EXTENSIONS:
				add_file(path, FileAccess.get_file_as_bytes(path), false)
		for inner in DirAccess.get_directories_at(folder):
			_add_folder(folder.path_join(inner))


func _enter_tree() -> void:
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
