#pragma once

#include "hindsight/hindsight.h"

namespace hindsight::godot {

// One of the two C libraries, from the extension's own folder. Both define the same names, so each
// is loaded apart from the other, when it is first needed, and stays.
class SealedLibrary {
 public:
  // Throws std::runtime_error if it cannot be loaded.
  static const SealedLibrary& Get(bool is_remote);

 private:
  explicit SealedLibrary(const char* file);
  void* Find(const char* name) const;

  // Before the functions, which are found in it.
  void* handle_;

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name.
#define HINDSIGHT_FUNCTION(name) \
  decltype(&hindsight_##name) name = reinterpret_cast<decltype(name)>(Find("hindsight_" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  HINDSIGHT_FUNCTION(last_error);
  HINDSIGHT_FUNCTION(client_create);
  HINDSIGHT_FUNCTION(client_destroy);
  HINDSIGHT_FUNCTION(match_open);
  HINDSIGHT_FUNCTION(match_status);
  HINDSIGHT_FUNCTION(match_close);
  HINDSIGHT_FUNCTION(add_pose);
  HINDSIGHT_FUNCTION(add_message);
  HINDSIGHT_FUNCTION(submit);
  HINDSIGHT_FUNCTION(wait);
  HINDSIGHT_FUNCTION(get_ready_message);
  HINDSIGHT_FUNCTION(get_result_message);
  HINDSIGHT_FUNCTION(pack_level);
#undef HINDSIGHT_FUNCTION
};

}  // namespace hindsight::godot
