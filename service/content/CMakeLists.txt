hindsight_library(content
  SOURCES cells.cc content_cache.cc content_folder.cc content_reload.cc csv.cc document.cc
          file_state.cc inheritance.cc json_schema.cc level_cache.cc level_file.cc level_wire.cc
          message_reader.cc numbers.cc obj_text.cc ruleset_file.cc shared_levels.cc table.cc
          table_rows.cc text.cc
  LINK hindsight_formats hindsight_level hindsight_rules assimp::assimp ${HINDSIGHT_YAML_TARGET}
       Iconv::Iconv ICU::uc Threads::Threads)
