#include "client_sdk/src/remote/match_recording.h"

#include "service/formats/packed_level.h"
#include "service/formats/recording_format.h"

namespace hindsight::sdk {
namespace {

v1::Frame FrameAt(const Journal& journal, uint64_t index) {
  v1::RunMatchRequest request;
  std::ignore = request.ParseFromString(*journal.at(index).bytes);
  return std::move(*request.mutable_frame());
}

}  // namespace

void MatchRecording::Begin(const v1::MatchSetup& setup, const std::string& ruleset_name,
                           const v1::MatchReady& ready, const Journal& journal) {
  if (recorder_ == nullptr) return;
  v1::RecordingHeader header;
  header.set_engine_version(ready.engine_version());
  header.set_ruleset_name(ruleset_name);
  *header.mutable_setup() = setup;
  wanted_level_hash_ = 0;
  if (absl::StatusOr<v1::Level> small = UnpackLevel(ready.level().data()); small.ok()) {
    *header.mutable_level() = *std::move(small);
  } else if (ready.has_level() && recorder_->LacksLevel(ready.level_hash())) {
    wanted_level_hash_ = ready.level_hash();
  }
  const v1::Checkpoint checkpoint = journal.checkpoint().value_or(v1::Checkpoint());
  if (journal.checkpoint()) *header.mutable_checkpoint() = checkpoint;

  file_ = recorder_->Begin(std::move(header));
  next_index_ = checkpoint.next_frame_index();
  for (uint64_t index = checkpoint.refill_frame_index(); index < next_index_; ++index) {
    file_->Add(AsField(v1::RecordingEntry::kRefillFieldNumber, FrameAt(journal, index)));
  }
}

void MatchRecording::Add(const UnreadResult& result, const std::string& frame_request) {
  if (!file_ || result.frame_index() != next_index_) return;
  v1::FrameResult whole;
  if (!result.Read(whole)) return Close();
  std::string entry = frame_request;
  AppendDigest(whole, entry);
  file_->Add(std::move(entry));
  ++next_index_;
}

void MatchRecording::Fail(const absl::Status& cause, const Journal& journal) {
  if (!file_) return;
  const bool has_frame = next_index_ >= journal.first() && next_index_ < journal.end();
  const v1::Frame frame = has_frame ? FrameAt(journal, next_index_) : v1::Frame();
  file_->Add(EndingEntry(cause, has_frame ? &frame : nullptr));
  Close();
}

void MatchRecording::Close() {
  file_.reset();
  wanted_level_hash_ = 0;
}

void MatchRecording::StoreLevel(const std::shared_ptr<const std::string>& packed) {
  HINDSIGHT_ASSERT(wants_level());
  recorder_->StoreLevel(wanted_level_hash_, [packed] { return *packed; });
  wanted_level_hash_ = 0;
}

}  // namespace hindsight::sdk
