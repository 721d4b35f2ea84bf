hindsight_library(content
  SOURCES cells.cc csv.cc document.cc inheritance.cc json_schema.cc level_file.cc level_wire.cc
          content_cache.cc message_reader.cc numbers.cc obj_text.cc ruleset_file.cc table.cc
          table_rows.cc text.cc
  LINK hindsight_level hindsight_rules assimp::assimp ${HINDSIGHT_YAML_TARGET} Iconv::Iconv ICU::uc
       Threads::Threads)
