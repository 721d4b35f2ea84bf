#pragma once

#include <string>

#include "client_sdk/godot/extension/godot_api.h"
#include "client_sdk/godot/extension/sealed_library.h"

namespace hindsight::godot {

// One match of the C API, for addons/hindsight/internal/link.gd. Messages go in and out as JSON.
// Each method returns its output, or throws the reason why it failed.
class NativeMatch {
 public:
  NativeMatch() = default;
  NativeMatch(const NativeMatch&) = delete;
  NativeMatch& operator=(const NativeMatch&) = delete;
  ~NativeMatch();

  // (is_remote, options, setup)
  std::string Open(const Arguments& arguments);
  // A MatchReady, or nothing until it has come.
  std::string PollReady(const Arguments& arguments);
  // (frame)
  std::string AddMessage(const Arguments& arguments);
  // (actor_id, root, scale, bones, carrier_id, teleported, hidden). `hidden` may be null.
  std::string AddPose(const Arguments& arguments);
  // (time_us)
  std::string Submit(const Arguments& arguments);
  // The next FrameResult that has anything in it, or nothing.
  std::string Poll(const Arguments& arguments);
  // (level). It needs no match.
  std::string PackLevel(const Arguments& arguments);

 private:
  const SealedLibrary& OpenLibrary() const;

  const SealedLibrary* library_ = nullptr;
  hindsight_match* match_ = nullptr;
};

}  // namespace hindsight::godot
