#include "service/session/session.h"

#include "service/base/status_macros.h"
#include "service/engine/match/match.h"
#include "service/formats/recording_format.h"
#include "service/session/checkpoint.h"

namespace hindsight {
namespace {

// However slowly the match clock runs, a client then has no more than this to keep.
constexpr uint32_t kMaxFramesBetweenCheckpoints = 256;

absl::StatusOr<v1::MatchLimits> ChooseLimits(const v1::MatchLimits& asked, v1::MatchLimits limits) {
  for (const MatchLimit& limit : kMatchLimits) {
    const uint32_t wanted = (asked.*limit.get)();
    if (wanted > (limits.*limit.get)()) {
      return LimitReached(absl::StrCat("the setup asks for a limit of ", wanted), limit.flag,
                          (limits.*limit.get)());
    }
    if (wanted != 0) (limits.*limit.set)(wanted);
  }
  return limits;
}

absl::Status CheckRigs(const v1::Ruleset& ruleset, const v1::MatchLimits& limits) {
  for (const v1::Rig& rig : ruleset.rigs()) {
    if (static_cast<uint32_t>(rig.bones_size()) > limits.max_bones()) {
      return LimitReached(
          absl::StrCat("the rig ", Quoted(rig.id()), " has ", rig.bones_size(), " bones"),
          "max-bones", limits.max_bones());
    }
    if (static_cast<uint32_t>(rig.hitboxes_size()) > limits.max_hitboxes()) {
      return LimitReached(
          absl::StrCat("the rig ", Quoted(rig.id()), " has ", rig.hitboxes_size(), " hitboxes"),
          "max-hitboxes", limits.max_hitboxes());
    }
  }
  return absl::OkStatus();
}

std::string EntryOf(const v1::Frame& frame, const v1::FrameResult& result) {
  std::string entry = AsField(v1::RecordingEntry::kFrameFieldNumber, frame);
  AppendDigest(result, entry);
  return entry;
}

uint64_t MaxPellets(const Rules& rules) {
  uint64_t pellets = 1;
  for (const ItemRules& item : rules.items.rows) {
    if (item.weapon() != nullptr) pellets = std::max<uint64_t>(pellets, item.weapon()->pellets);
  }
  return pellets;
}

v1::Ruleset RulesetToReturn(const Rules& rules, const v1::MatchSetup& setup) {
  constexpr size_t kMaxCharacterBytesUnasked = size_t{2} << 20;
  size_t bytes = 0;
  for (const auto& named : rules.characters.rows) bytes += named->character->packed().size();
  const bool has_room = setup.return_characters() || bytes <= kMaxCharacterBytesUnasked;
  return has_room ? SelfContained(rules) : rules.source;
}

absl::Status NotOpen() { return absl::InvalidArgumentError("a frame came before the setup"); }

}  // namespace

Session::Session(const SessionHost& host) : host_(host) {}
Session::~Session() = default;

absl::Status Session::Handle(const v1::RunMatchRequest& request, v1::RunMatchResponse& response) {
  switch (request.kind_case()) {
    case v1::RunMatchRequest::kSetup:
      return Open(request.setup(), *response.mutable_ready());
    case v1::RunMatchRequest::kResume:
      return Resume(request.resume(), *response.mutable_ready());
    case v1::RunMatchRequest::kFrame:
      return Step(request.frame(), *response.mutable_result());
    case v1::RunMatchRequest::kRefill:
      return Refill(request.refill());
    case v1::RunMatchRequest::kLevelRequest:
      return SendLevel(request.level_request(), *response.mutable_level_part());
    case v1::RunMatchRequest::KIND_NOT_SET:
      break;
  }
  return absl::InvalidArgumentError(
      "a request is neither a setup nor a frame, nor any kind that this release knows");
}

absl::Status Session::Open(const v1::MatchSetup& setup, v1::MatchReady& ready) {
  return Begin(setup, nullptr, ready);
}

absl::Status Session::Resume(const v1::Resume& resume, v1::MatchReady& ready) {
  return Begin(resume.setup(), &resume, ready);
}

absl::StatusOr<std::shared_ptr<const Rules>> Session::ChooseRules(const v1::MatchSetup& setup) {
  const auto find_character = [&](const v1::PinnedCharacter& wanted) {
    return host_.content->FindCharacter(wanted, PatienceOf(setup));
  };
  if (setup.has_ruleset()) return CompileRules(setup.ruleset(), find_character);
  if (!setup.has_ruleset_name()) {
    return absl::InvalidArgumentError("the setup has no ruleset or ruleset_name");
  }
  ASSIGN_OR_RETURN(const ContentCache::Named<Rules> entry,
                   host_.content->FindRuleset(setup.ruleset_name(), PatienceOf(setup)));
  ruleset_name_ = entry.name;
  return entry.value;
}

absl::Status Session::SendLevel(const v1::LevelRequest& request, v1::LevelPart& part) const {
  if (!match_ || !match_->config().level) {
    return absl::InvalidArgumentError("a level_request came, and there is no level");
  }
  part = NextPartOf(match_->config().level, request, host_.content->shared_levels());
  return absl::OkStatus();
}

absl::Status Session::Begin(const v1::MatchSetup& setup, const v1::Resume* resume,
                            v1::MatchReady& ready) {
  if (match_) {
    return absl::InvalidArgumentError("a second setup came; each match needs a stream of its own");
  }
  match_id_ = setup.match_id();
  MatchConfig config{.seed = setup.seed(), .resumable = setup.checkpoint_interval_ms() > 0};
  ASSIGN_OR_RETURN(config.limits, ChooseLimits(setup.limits(), host_.limits));
  RETURN_IF_ERROR(CheckRigs(setup.ruleset(), config.limits));
  ASSIGN_OR_RETURN(config.rules, ChooseRules(setup));
  RETURN_IF_ERROR(CheckRigs(config.rules->source, config.limits));
  ASSIGN_OR_RETURN(const ChosenLevel chosen,
                   ChooseLevel(*host_.content, host_.max_inline_level, setup, resume));
  config.level = chosen.level;
  level_origin_ = chosen.origin;
  auto match = std::make_unique<Match>(config);
  if (resume != nullptr) {
    if (!setup.has_ruleset_name()) {
      ruleset_name_ = host_.content->SpellingOfRuleset(resume->ruleset_name());
    }
    if (resume->has_checkpoint()) {
      ASSIGN_OR_RETURN(Snapshot snapshot, DecodeCheckpoint(resume->checkpoint()));
      RETURN_IF_ERROR(match->Restore(std::move(snapshot)));
    }
  }
  match_ = std::move(match);
  max_pellets_ = MaxPellets(*config.rules);
  checkpoint_interval_us_ = int64_t{setup.checkpoint_interval_ms()} * 1000;
  checkpoint_us_ = match_->clock().now_us;

  ready.set_match_id(match_id_);
  ready.set_engine_version(kEngineVersion);
  ready.set_level_hash(config.level ? config.level->hash() : 0);
  *ready.mutable_limits() = config.limits;
  if (resume == nullptr && (config.resumable || setup.return_ruleset())) {
    *ready.mutable_ruleset() = RulesetToReturn(*config.rules, setup);
  }
  if (setup.return_level() && setup.has_level_name()) {
    *ready.mutable_level() = FirstPartOf(*config.level);
  }
  if (host_.recorder != nullptr) StartRecording(setup, resume);
  return absl::OkStatus();
}

void Session::StartRecording(const v1::MatchSetup& setup, const v1::Resume* resume) {
  const MatchConfig& config = match_->config();
  v1::RecordingHeader header;
  header.set_engine_version(kEngineVersion);
  header.set_ruleset_name(ruleset_name_);
  *header.mutable_setup() = setup;
  *header.mutable_setup()->mutable_ruleset() = SelfContained(*config.rules);
  *header.mutable_setup()->mutable_limits() = config.limits;
  header.mutable_setup()->set_level_hash(config.level ? config.level->hash() : 0);
  if (setup.has_level_name()) RecordLevel(config.level, *host_.recorder, header);
  if (resume != nullptr && resume->has_checkpoint()) {
    *header.mutable_checkpoint() = resume->checkpoint();
  }
  recording_ = host_.recorder->Begin(std::move(header));
}

absl::Status Session::Refill(const v1::Frame& frame) {
  if (!match_) return NotOpen();
  RETURN_IF_ERROR(match_->Refill(frame));
  if (recording_) recording_->Add(AsField(v1::RecordingEntry::kRefillFieldNumber, frame));
  return absl::OkStatus();
}

absl::Status Session::Step(const v1::Frame& frame, v1::FrameResult& result,
                           TraceObserver* observer) {
  if (!match_) return NotOpen();
  if (absl::Status status = match_->Step(frame, result, observer); !status.ok()) {
    RecordEnding(status, &frame);
    return status;
  }
  if (result.frame_index() == 0) checkpoint_us_ = frame.time_us();
  ++frames_since_checkpoint_;
  if (recording_) recording_->Add(EntryOf(frame, result));
  return absl::OkStatus();
}

void Session::RecordEnding(const absl::Status& cause, const v1::Frame* frame) {
  if (recording_) recording_->Add(EndingEntry(cause, frame));
  recording_.reset();
}

bool Session::CheckpointIsDue() const {
  return CanCheckpoint() && (frames_since_checkpoint_ >= kMaxFramesBetweenCheckpoints ||
                             match_->clock().now_us - checkpoint_us_ >= checkpoint_interval_us_);
}

void Session::TakeCheckpoint(v1::Checkpoint& checkpoint) {
  HINDSIGHT_ASSERT(CanCheckpoint());
  EncodeCheckpoint(match_->TakeSnapshot(), checkpoint);
  checkpoint_us_ = match_->clock().now_us;
  frames_since_checkpoint_ = 0;
}

const Match& Session::match() const {
  HINDSIGHT_ASSERT(is_open());
  return *match_;
}

const Rules& Session::rules() const { return match().rules(); }

uint64_t Session::next_frame_index() const { return match().clock().frame_index; }

MatchUsage Session::usage() const {
  return {.actors = match().actors().present_count(),
          .projectiles = match().projectiles().all().size(),
          .memory_bytes = match().memory_bytes(),
          .thinnings = match().thinnings(),
          .pool_use = match().projectiles().pool_use()};
}

bool Session::LooksHeavy(const v1::Frame& frame) const {
  // An item is a projectile to fly or an actor to checkpoint. A pellet or a spawn counts as
  // several.
  constexpr uint64_t kHeavyItems = 2048;
  constexpr uint64_t kItemsPerPellet = 4;
  constexpr int64_t kHeavyJumpUs = 1'000'000;
  const MatchClock clock = match().clock();
  if (clock.frame_index > 0 && frame.time_us() > clock.now_us + kHeavyJumpUs) return true;
  uint64_t items = (frame.commands_size() * max_pellets_ + frame.spawns_size()) * kItemsPerPellet;
  items += match().projectiles().all().size();
  if (CanCheckpoint()) items += match().actors().all().size();
  return items > kHeavyItems;
}

absl::Status Simulate(
    const SessionHost& host, const v1::SimulateRequest& request, v1::SimulateResponse& response,
    absl::FunctionRef<absl::Status(const Session&, const v1::FrameResult&)> on_frame) {
  if (static_cast<uint32_t>(request.frames_size()) > host.max_simulate_frames) {
    return LimitReached(absl::StrCat("the call has ", request.frames_size(), " frames"),
                        "max-simulate-frames", host.max_simulate_frames);
  }
  Session session(host);
  v1::MatchReady ready;
  RETURN_IF_ERROR(session.Open(request.setup(), ready));
  size_t response_bytes = 0;
  for (const v1::Frame& frame : request.frames()) {
    v1::FrameResult& result = *response.add_results();
    RETURN_IF_ERROR(session.Step(frame, result));
    RETURN_IF_ERROR(on_frame(session, result));
    response_bytes += result.ByteSizeLong();
    if (response_bytes > size_t{host.max_message_mib} << 20) {
      return LimitReached("the results take too many MiB", "max-message-mib", host.max_message_mib);
    }
  }
  return absl::OkStatus();
}

}  // namespace hindsight
