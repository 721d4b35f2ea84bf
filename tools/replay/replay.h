#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "service/engine/match/match.h"
#include "service/formats/recording_reader.h"
#include "service/session/session.h"

namespace hindsight {

// Runs a recording through the engine again, a frame at a time.
class Replay {
 public:
  struct Options {
    // One match's, in any order. A match that moved between replicas has a part from each.
    std::vector<std::filesystem::path> files;
    // For a level that the recording only names.
    std::string content;
    // In place of the recorded rules.
    std::optional<v1::Ruleset> rules;
  };

  static absl::StatusOr<std::unique_ptr<Replay>> Open(const Options& options);

  // False at the end.
  absl::StatusOr<bool> Next(TraceObserver* observer = nullptr);

  // Of the frame that Next played.
  const v1::Frame& frame() const { return entry_.frame(); }
  const v1::FrameResult& result() const { return result_; }
  const Match& match() const { return session_->match(); }

  const v1::RecordingHeader& header() const { return parts_.front().header(); }
  uint64_t frames() const { return frames_; }
  // Frames whose results are not the recorded ones.
  uint64_t differing_frames() const { return differing_frames_; }
  uint64_t first_differing_frame() const { return first_differing_frame_; }
  // As a note, if there are any.
  std::string DescribeDifference() const;
  // Frames that another engine version recorded, of which only the main values are checked.
  uint64_t partly_checked_frames() const { return partly_checked_frames_; }
  // What the user should know: a cut, a gap, another engine version.
  const std::vector<std::string>& notes() const { return notes_; }
  // If the recording ends with a frame that had no result: what this engine makes of that frame.
  // Call it once Next has returned false. A frame that crashed a server may crash this process too.
  std::optional<absl::Status> PlayLastFrame();
  // From 0 to 1.
  double progress() const;

 private:
  explicit Replay(const Options& options);
  absl::Status BeginPart();
  absl::Status Resume(const RecordingReader& part);
  void NoteEnding();
  // False if the frame was played before, and so is not for the caller.
  absl::StatusOr<bool> PlayFrame(TraceObserver* observer);
  void CheckResult();
  absl::Status CheckRepeatedFrame(uint64_t index) const;

  const std::optional<v1::Ruleset> rules_;
  ContentCache content_;
  SessionHost host_;
  std::vector<RecordingReader> parts_;
  size_t part_ = 0;
  uint64_t total_bytes_ = 0;
  std::unique_ptr<Session> session_;
  // After a change of level, frames before this one are played a second time.
  uint64_t first_new_index_ = 0;
  std::optional<v1::Frame> last_frame_;
  // The number of the part's next frame.
  uint64_t next_index_ = 0;
  // Of the frames played since the session began, while another part might repeat them.
  struct Played {
    int64_t time_us = 0;
    v1::RecordingEntry digests;
    uint32_t engine_version = 0;
  };
  std::vector<Played> played_;
  v1::RecordingEntry entry_;
  v1::FrameResult result_;
  uint64_t frames_ = 0;
  uint64_t differing_frames_ = 0;
  uint64_t first_differing_frame_ = 0;
  uint64_t partly_checked_frames_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace hindsight
