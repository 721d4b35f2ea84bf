hindsight_library(content_files
  SOURCES characters/character_scene.cc document.cc file_state.cc message_reader.cc text.cc
  LINK hindsight_rules ${HINDSIGHT_YAML_TARGET} Iconv::Iconv ICU::uc)

hindsight_library(model_readers
  SOURCES characters/fbx_character.cc characters/fbx_clips.cc characters/gltf_character.cc decimal.cc
          fbx/fbx_binary.cc fbx/fbx_curve.cc fbx/fbx_file.cc fbx/fbx_models.cc fbx/fbx_text.cc
          fbx/fbx_transform.cc gltf/gltf_accessor.cc gltf/gltf_file.cc gltf/gltf_nodes.cc gltf/tinygltf.cc
          levels/collider_shapes.cc levels/fbx_scene.cc levels/gltf1_scene.cc levels/gltf_colliders.cc
          levels/gltf_scene.cc levels/obj_scene.cc levels/polygon.cc model_readers.cc
  LINK hindsight_content_files assimp::assimp draco::draco meshoptimizer::meshoptimizer
       nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
target_include_directories(hindsight_model_readers SYSTEM PUBLIC "$<BUILD_INTERFACE:${HINDSIGHT_TINYGLTF_DIR}>")
set_source_files_properties(gltf/tinygltf.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

hindsight_library(workbook_reader SOURCES tables/workbook.cc tables/workbook_cells.cc
  LINK hindsight_content_files pugixml::pugixml PkgConfig::libzip)

# The sealed build links this in place of those two.
hindsight_library(without_readers SOURCES without_readers.cc LINK hindsight_content_files)

hindsight_library(levels
  SOURCES levels/heightmap_file.cc levels/level_cache.cc levels/level_file.cc levels/level_wire.cc
          levels/mesh_settings.cc levels/scene_placement.cc levels/shared_levels.cc
  LINK hindsight_formats hindsight_level hindsight_model_readers)

hindsight_library(characters
  SOURCES characters/character_file.cc characters/clip_adoption.cc characters/scene_conversion.cc
          characters/scene_packing.cc characters/shared_characters.cc
  LINK hindsight_levels)

hindsight_library(tables
  SOURCES tables/cells.cc tables/column_reader.cc tables/columns.cc tables/csv.cc tables/csv_rows.cc
          tables/json_rows.cc tables/moveset_rows.cc tables/notes.cc tables/numbers.cc
          tables/row_filter.cc tables/sheet_rows.cc tables/table.cc tables/table_rows.cc
  LINK hindsight_workbook_reader)

hindsight_library(content
  SOURCES content_cache.cc content_folder.cc content_reload.cc inheritance.cc json_schema.cc
          ruleset_file.cc
  LINK hindsight_characters hindsight_tables)
