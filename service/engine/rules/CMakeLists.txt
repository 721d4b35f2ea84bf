hindsight_library(rules
  SOURCES checker.cc compile.cc compile_actions.cc compile_actors.cc compile_animator.cc
          compile_areas.cc compile_attributes.cc compile_characters.cc compile_contacts.cc
          compile_effects.cc compile_items.cc compile_modifiers.cc compile_outcomes.cc
          compile_rigs.cc compile_scales.cc compile_weapon.cc curve.cc definitions.cc field_checks.cc field_path.cc
          inert_settings.cc names.cc random.cc row_numbers.cc spread.cc tags.cc
  LINK hindsight_body hindsight_proto absl::flat_hash_map absl::flat_hash_set
       absl::inlined_vector absl::statusor absl::strings)
