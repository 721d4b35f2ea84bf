hindsight_library(state
  SOURCES actors.cc inventory.cc live_areas.cc live_projectiles.cc move_clips.cc result_writer.cc
          scene.cc shortfalls.cc source.cc threshold_levels.cc tag_checks.cc timers.cc view.cc work.cc
  LINK hindsight_level hindsight_rewind hindsight_rules)
