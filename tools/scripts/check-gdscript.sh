#!/usr/bin/env bash
# Run through `./dev lint`. Has Godot check the types of the addon and the sample, with its warnings as errors.
set -euo pipefail

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
cp -r client_sdk/godot/sample/. client_sdk/godot/addons "$project"
cd "$project"
# As on a client's platform, where the scripts must load without it.
rm addons/hindsight/hindsight.gdextension
{
  printf '\n[debug]\ngdscript/warnings/directory_rules={}\n'
  printf 'gdscript/warnings/%s=2\n' untyped_declaration unsafe_property_access unsafe_method_access \
    unsafe_call_argument unsafe_void_return unassigned_variable unused_variable unused_local_constant \
    unused_private_class_variable unused_parameter shadowed_variable shadowed_variable_base_class \
    shadowed_global_identifier unreachable_code standalone_expression incompatible_ternary integer_division \
    narrowing_conversion static_called_on_instance redundant_await confusable_local_declaration \
    confusable_local_usage confusable_capture_reassignment int_as_enum_without_cast
} >>project.godot

godot --headless --quiet --import
find . -name '*.gd' -print0 | xargs -0 -n 1 godot --headless --no-header --check-only --script
