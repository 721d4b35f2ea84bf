#include "tools/replay/replay.h"

#include <limits>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "service/base/status_macros.h"
#include "service/formats/packed_level.h"
#include "service/formats/result_digest.h"

namespace hindsight {
namespace {

uint64_t FirstFrameOf(const RecordingReader& part) {
  return part.header().checkpoint().next_frame_index();
}

}  // namespace

Replay::Replay(const Options& options) : rules_(options.rules), content_(options.content) {
  // The recording's own limits are the ones that count.
  constexpr uint32_t kUnlimited = std::numeric_limits<uint32_t>::max();
  host_ = {.content = &content_, .max_inline_level = kUnlimited};
  for (const MatchLimit& limit : kMatchLimits) (host_.limits.*limit.set)(kUnlimited);
}

absl::StatusOr<std::unique_ptr<Replay>> Replay::Open(const Options& options) {
  std::unique_ptr<Replay> replay(new Replay(options));
  for (const std::filesystem::path& file : options.files) {
    ASSIGN_OR_RETURN(RecordingReader part, RecordingReader::Open(file));
    std::error_code ignored;
    replay->total_bytes_ += std::filesystem::file_size(file, ignored);
    replay->parts_.push_back(std::move(part));
    const v1::MatchSetup& setup = replay->parts_.back().header().setup();
    if (setup.match_id() != replay->header().setup().match_id() ||
        setup.seed() != replay->header().setup().seed()) {
      return absl::InvalidArgumentError(
          absl::StrCat(file.string(), " is of another match than the first file"));
    }
  }
  if (replay->parts_.empty()) return absl::InvalidArgumentError("no recording is named");
  std::stable_sort(replay->parts_.begin(), replay->parts_.end(),
                   [](const auto& a, const auto& b) { return FirstFrameOf(a) < FirstFrameOf(b); });
  RETURN_IF_ERROR(replay->BeginPart());
  return replay;
}

absl::Status Replay::BeginPart() {
  const v1::RecordingHeader& header = parts_[part_].header();
  next_index_ = FirstFrameOf(parts_[part_]);
  if (header.engine_version() != kEngineVersion) {
    notes_.push_back(absl::StrCat("it was recorded by engine version ", header.engine_version(),
                                  ", and this is ", kEngineVersion, ", so results may differ"));
  }
  const uint64_t reached = session_ ? session_->next_frame_index() : 0;
  // A part that ends among its refills has played nothing, and the next sends them all again.
  const bool carries_on = session_ && next_index_ <= reached && match().refills_needed() == 0;
  const uint64_t level_hash = header.setup().level_hash();
  const bool has_other_level =
      session_ && header.setup().has_level_name() &&
      (!match().config().level || match().config().level->hash() != level_hash);
  if (carries_on && !has_other_level) return absl::OkStatus();
  if (has_other_level) {
    const std::string change =
        absl::StrCat("the level changed when the match moved at frame ", next_index_);
    if (rules_) {
      return absl::InvalidArgumentError(change + "; other rules need one level throughout");
    }
    notes_.push_back(change);
  }
  first_new_index_ = std::max(first_new_index_, reached);
  if (next_index_ > reached) {
    const std::string gap =
        absl::StrCat("frames ", reached, " to ", next_index_ - 1, " are in none of these files");
    if (rules_) {
      return absl::InvalidArgumentError(gap + "; other rules need the match from its first frame");
    }
    notes_.push_back(gap + ", so it carries on from a checkpoint");
  }

  return Resume(parts_[part_]);
}

absl::Status Replay::Resume(const RecordingReader& part) {
  const v1::RecordingHeader& header = part.header();
  v1::Resume resume;
  v1::MatchSetup& setup = *resume.mutable_setup();
  setup = header.setup();
  if (rules_) *setup.mutable_ruleset() = *rules_;
  if (header.has_level()) *setup.mutable_level() = header.level();
  if (header.has_checkpoint()) *resume.mutable_checkpoint() = header.checkpoint();
  const std::filesystem::path stored =
      StoredLevelPath(std::filesystem::path(part.path()).parent_path(), setup.level_hash());
  if (setup.has_level_name()) {
    resume.set_packed_level(ReadPackedLevel(stored));
    if (resume.packed_level().empty()) content_.Reload();
  }
  session_ = std::make_unique<Session>(host_);
  played_.clear();
  v1::MatchReady ready;
  absl::Status status = session_->Resume(resume, ready);
  // An earlier release may have misread the level's file, and then no file gives its hash now.
  if (absl::IsNotFound(status) && header.engine_version() < kEngineVersion) {
    resume.set_previous_level_hash(setup.level_hash());
    setup.clear_level_hash();
    session_ = std::make_unique<Session>(host_);
    status = session_->Resume(resume, ready);
    notes_.push_back(absl::StrCat("the level ", Quoted(setup.level_name()),
                                  " has changed, or is read otherwise than it was"));
  }
  if (!absl::IsNotFound(status)) return status;
  return absl::NotFoundError(absl::StrCat("the recording's level, ", Quoted(setup.level_name()),
                                          ", is not in ", stored.string(),
                                          "; copy that file along with it, or give --content with "
                                          "a folder that has the level as it was then"));
}

absl::StatusOr<bool> Replay::Next(TraceObserver* observer) {
  for (;;) {
    ASSIGN_OR_RETURN(const bool has_entry, parts_[part_].Next(entry_));
    if (!has_entry) {
      if (parts_[part_].cut_short()) {
        notes_.push_back(absl::StrCat("a file is cut short before frame ", next_index_));
      }
      if (part_ + 1 == parts_.size()) return false;
      ++part_;
      RETURN_IF_ERROR(BeginPart());
    } else if (entry_.has_refill() && match().refills_needed() > 0) {
      RETURN_IF_ERROR(session_->Refill(entry_.refill()));
    } else if (entry_.has_ending()) {
      NoteEnding();
    } else if (entry_.has_frame()) {
      ASSIGN_OR_RETURN(const bool is_new, PlayFrame(observer));
      if (is_new) return true;
    }
  }
}

void Replay::NoteEnding() {
  const v1::RecordingEnding& ending = entry_.ending();
  notes_.push_back(absl::StrCat(
      "the match failed at frame ", next_index_, ", with ",
      absl::StrReplaceAll(absl::CHexEscape(ending.cause()), {{"\\'", "'"}, {"\\\"", "\""}})));
  if (ending.has_frame() && next_index_ == session_->next_frame_index()) {
    last_frame_ = ending.frame();
  }
}

std::optional<absl::Status> Replay::PlayLastFrame() {
  if (!last_frame_) return std::nullopt;
  result_.Clear();
  return session_->Step(*last_frame_, result_);
}

absl::StatusOr<bool> Replay::PlayFrame(TraceObserver* observer) {
  const uint64_t index = next_index_;
  ++next_index_;
  if (index != session_->next_frame_index()) {
    RETURN_IF_ERROR(CheckRepeatedFrame(index));
    return false;
  }
  const bool is_new = index >= first_new_index_;
  last_frame_.reset();
  if (parts_.size() > 1) {
    v1::RecordingEntry digests = entry_;
    digests.clear_kind();
    played_.push_back(
        {entry_.frame().time_us(), std::move(digests), parts_[part_].header().engine_version()});
  }
  result_.Clear();
  RETURN_IF_ERROR(session_->Step(entry_.frame(), result_, is_new ? observer : nullptr));
  if (!is_new) return false;
  ++frames_;
  CheckResult();
  return true;
}

void Replay::CheckResult() {
  // A whole result has a digest of the state, which each engine version lays out in its own way.
  if (parts_[part_].header().engine_version() != kEngineVersion) entry_.clear_whole_result_digest();
  if (!entry_.has_whole_result_digest()) ++partly_checked_frames_;
  v1::RecordingEntry replayed;
  SetDigests(result_, replayed);
  if (DigestsAgree(entry_, replayed)) return;
  if (differing_frames_ == 0) first_differing_frame_ = result_.frame_index();
  ++differing_frames_;
}

// Two matches may share an id and a seed, and the second must not pass for a repeat of the first.
absl::Status Replay::CheckRepeatedFrame(uint64_t index) const {
  const uint64_t frames_back = session_->next_frame_index() - index;
  if (frames_back - 1 >= played_.size()) return absl::OkStatus();
  const Played& played = played_[played_.size() - frames_back];
  if (played.time_us == entry_.frame().time_us() &&
      (DigestsAgree(played.digests, entry_) ||
       played.engine_version != parts_[part_].header().engine_version())) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("two of the files differ in frame ", index,
                                                 ", so they are not parts of one match"));
}

std::string Replay::DescribeDifference() const {
  return absl::StrCat("from frame ", first_differing_frame_,
                      " on, these are not the results that were recorded");
}

double Replay::progress() const {
  uint64_t read = 0;
  for (const RecordingReader& part : parts_) read += part.bytes_read();
  return std::min(
      static_cast<double>(read) / static_cast<double>(std::max<uint64_t>(total_bytes_, 1)), 1.0);
}

}  // namespace hindsight
