#include "tools/scenarios/runner.h"

#include "absl/strings/numbers.h"
#include "service/base/status_macros.h"
#include "service/content/message_reader.h"
#include "service/engine/match/match.h"
#include "service/engine/rules/wire.h"
#include "tools/scenarios/mirror.h"

namespace hindsight {
namespace {

// Adds a pose between the two frames for each actor that has one in both, but for a teleport.
void BlendPoses(const v1::Frame& before, const v1::Frame& after, v1::Frame& frame) {
  const double share = static_cast<double>(frame.time_us() - before.time_us()) /
                       static_cast<double>(after.time_us() - before.time_us());
  const auto root_of = [](const v1::Pose& pose) {
    return Transform{FromWire(pose.position()), Normalized(FromWire(pose.rotation()))};
  };
  for (const v1::Pose& from : before.poses()) {
    for (const v1::Pose& to : after.poses()) {
      if (to.actor_id() != from.actor_id() || to.teleported()) continue;
      if (!IsFinite(FromWire(from.rotation())) || !IsFinite(FromWire(to.rotation()))) continue;
      const Transform root = Blend(root_of(from), root_of(to), share);
      v1::Pose& pose = *frame.add_poses();
      pose.set_actor_id(to.actor_id());
      ToWire(root.position, pose.mutable_position());
      ToWire(root.rotation, pose.mutable_rotation());
      if (from.bones_size() != to.bones_size()) continue;
      for (int i = 0; i < to.bones_size(); ++i) {
        pose.add_bones(std::lerp(from.bones(i), to.bones(i), static_cast<float>(share)));
      }
    }
  }
}

// One play of a scenario.
class ScenarioPlay {
 public:
  // A tick rate of 0 plays the given frames alone.
  ScenarioPlay(const Scenario& scenario, double tick_rate, const SessionHost& host,
               ScenarioWitness* witness)
      : scenario_(scenario), tick_rate_(tick_rate), host_(host), witness_(witness) {}

  Mismatches Run() && {
    CheckEnding(PlayFrames());
    return std::move(mismatches_);
  }

 private:
  absl::Status PlayFrames() {
    v1::MatchReady ready;
    RETURN_IF_ERROR(session_.Open(scenario_.setup, ready));
    if (witness_ != nullptr) witness_->OnOpen(scenario_.setup);
    const v1::Frame* last = nullptr;
    for (const Scenario::Step& step : scenario_.steps) {
      line_ = step.line;
      v1::FrameResult joined;
      if (tick_rate_ > 0 && last != nullptr) {
        RETURN_IF_ERROR(TickBetween(*last, step.frame, joined));
      }
      last = &step.frame;
      RETURN_IF_ERROR(Step(step.frame, joined));
      CheckResult(step, joined);
      if (step.mirror) CheckMirror(*step.mirror);
    }
    return absl::OkStatus();
  }

  absl::Status TickBetween(const v1::Frame& before, const v1::Frame& after,
                           v1::FrameResult& joined) {
    const double tick_us = kUsPerSecond / tick_rate_;
    const auto from_us = static_cast<double>(before.time_us());
    const auto to_us = static_cast<double>(after.time_us());
    const double frames =
        static_cast<double>(session_.next_frame_index()) + (to_us - from_us) / tick_us;
    if (frames > host_.max_simulate_frames) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the scenario has over ", host_.max_simulate_frames, " ticks"));
    }
    for (auto tick = static_cast<int64_t>(from_us / tick_us);; ++tick) {
      const double time_us = std::round(static_cast<double>(tick) * tick_us);
      if (!(time_us < to_us)) return absl::OkStatus();
      if (time_us <= from_us) continue;
      v1::Frame frame;
      frame.set_time_us(static_cast<int64_t>(time_us));
      if (scenario_.poses_every_tick) BlendPoses(before, after, frame);
      RETURN_IF_ERROR(Step(frame, joined));
    }
  }

  absl::Status Step(const v1::Frame& frame, v1::FrameResult& joined) {
    v1::FrameResult result;
    RETURN_IF_ERROR(session_.Step(frame, result));
    if (witness_ != nullptr) witness_->OnFrame(frame, result);
    for (const Actor& actor : session_.match().actors().all()) {
      if (actor.spawn_frame == result.frame_index()) mirror_[actor.id] = {};
    }
    for (const v1::ActorChange& change : result.changes()) mirror_[change.actor_id()].Apply(change);
    joined.MergeFrom(result);
    return absl::OkStatus();
  }

  void Add(const Mismatches& found) {
    mismatches_.insert(mismatches_.end(), found.begin(), found.end());
  }

  void CheckResult(const Scenario::Step& step, const v1::FrameResult& result) {
    if (step.expect) Add(Compare(*step.expect, result, scenario_.tolerance));
    const auto is_expected = [&](absl::string_view field) {
      return step.expect && step.expect->Find(field) != nullptr;
    };
    for (const v1::Verdict& verdict : result.verdicts()) {
      if (verdict.outcome() == v1::OUTCOME_ACCEPTED || is_expected("verdicts")) continue;
      const auto& outcome = *v1::Outcome_descriptor()->FindValueByNumber(verdict.outcome());
      Add({{step.line, absl::StrCat("command ", verdict.command_id(), " was refused with ",
                                    ShortName(outcome), ": ", verdict.detail())}});
    }
    if (is_expected("problems")) return;
    for (const v1::Problem& problem : result.problems()) {
      Add({{step.line, absl::StrCat("actor ", problem.actor_id(), ": ", problem.detail())}});
    }
  }

  void CheckMirror(const Node& mirror) {
    for (const Node::Member& actor : mirror.members) {
      uint32_t id = 0;
      if (absl::SimpleAtoi(actor.key, &id) && mirror_.contains(id)) {
        Add(mirror_.at(id).Compare(actor, session_.rules(), scenario_.tolerance));
      } else {
        Add({{actor.line, absl::StrCat("no frame has spawned an actor ", Quoted(actor.key))}});
      }
    }
  }

  void CheckEnding(const absl::Status& status) {
    const std::string code = absl::StatusCodeToString(status.code());
    const std::string ending =
        status.ok() ? "the match did not fail" : "the match failed with " + status.ToString();
    if (!scenario_.fails) {
      if (!status.ok()) Add({{line_, ending}});
      return;
    }
    if (code != scenario_.fails->code) {
      return Add({{line_, absl::StrCat(ending, ", and should fail with ", scenario_.fails->code)}});
    }
    for (const std::string& text : scenario_.fails->mentions) {
      if (absl::StrContains(status.message(), text)) continue;
      Add({{line_, absl::StrCat(ending, ", which should mention ", Quoted(text))}});
    }
  }

  const Scenario& scenario_;
  const double tick_rate_;
  const SessionHost& host_;
  ScenarioWitness* const witness_;
  Session session_{host_};
  // Of what is being played.
  int line_ = scenario_.line;
  std::map<uint32_t, MirroredActor> mirror_;
  Mismatches mismatches_;
};

}  // namespace

Mismatches RunScenario(const Scenario& scenario, const SessionHost& host,
                       ScenarioWitness* witness) {
  if (scenario.tick_rates.empty()) return ScenarioPlay(scenario, 0, host, witness).Run();
  for (const double rate : scenario.tick_rates) {
    Mismatches mismatches = ScenarioPlay(scenario, rate, host, witness).Run();
    for (Mismatch& mismatch : mismatches) {
      mismatch.text = absl::StrCat("at ", rate, " Hz, ", mismatch.text);
    }
    if (!mismatches.empty()) return mismatches;
  }
  return {};
}

}  // namespace hindsight
