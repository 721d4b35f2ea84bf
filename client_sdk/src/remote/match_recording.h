#pragma once

#include <memory>
#include <string>

#include "client_sdk/src/remote/journal.h"
#include "client_sdk/src/remote/unread_result.h"
#include "service/formats/recorder.h"

namespace hindsight::sdk {

// The game's own recording of a remote match: one file, and a new one if the level changes.
class MatchRecording {
 public:
  // With a null recorder, it does nothing.
  explicit MatchRecording(Recorder* recorder) : recorder_(recorder) {}

  // Starts a file at the journal's checkpoint. The setup is as in Resume.setup.
  void Begin(const v1::MatchSetup& setup, const std::string& ruleset_name,
             const v1::MatchReady& ready, const Journal& journal);
  // Takes each frame's result as often as it comes, and records the first.
  void Add(const UnreadResult& result, const std::string& frame_request);
  // With the first frame that has no result, if there is one.
  void Fail(const absl::Status& cause, const Journal& journal);
  void Close();

  // Whether the level is still to be stored beside the file.
  bool wants_level() const { return wanted_level_hash_ != 0; }
  void StoreLevel(const std::shared_ptr<const std::string>& packed);

 private:
  Recorder* const recorder_;
  std::unique_ptr<Recorder::Recording> file_;
  uint64_t next_index_ = 0;
  uint64_t wanted_level_hash_ = 0;
};

}  // namespace hindsight::sdk
