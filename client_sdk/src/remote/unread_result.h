#pragma once

#include <optional>
#include <string>

#include "hindsight/v1/results.pb.h"

namespace hindsight::sdk {

// A result that is kept as bytes until the game asks for it. It is then parsed into the game's own
// message, which reuses its allocations. Building a new message on one thread and freeing it on
// another costs several times as much.
class UnreadResult {
 public:
  // The result in a RunMatchResponse, if it has one whose outer fields can be read.
  static std::optional<UnreadResult> Find(const std::string& response);

  uint64_t frame_index() const { return frame_index_; }
  uint64_t state_digest() const { return state_digest_; }
  size_t size() const { return bytes_.size(); }

  // False if it is not a valid message.
  bool Read(v1::FrameResult& result) const;

 private:
  void ReadOuterFields();

  std::string bytes_;
  uint64_t frame_index_ = 0;
  uint64_t state_digest_ = 0;
};

}  // namespace hindsight::sdk
