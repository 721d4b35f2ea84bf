hindsight_library(match
  SOURCES admission.cc changes.cc commands.cc game_commands.cc item_commands.cc lives.cc match.cc
          memory.cc pose_changes.cc poses.cc queries.cc run_timers.cc saved_actor.cc snapshot.cc
          state_digest.cc warnings.cc
  LINK hindsight_attacks hindsight_formats)
