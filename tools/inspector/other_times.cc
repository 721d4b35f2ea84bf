#include "tools/inspector/other_times.h"

#include <map>

#include "service/engine/attacks/fairness.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

constexpr int64_t kUsPerMs = 1000;
constexpr int64_t kInstantStepUs = 5000;
constexpr int64_t kLastingStepUs = 10'000;
constexpr int64_t kMaxStamps = 100;

std::string LandingOf(const Rerun& rerun) {
  return absl::StrCat("actor ", rerun.target_id, rerun.hitbox.empty() ? "" : "'s ", rerun.hitbox);
}

void AddToAccount(const std::string& sentence, v1::InspectedShot& shot) {
  std::string& account = *shot.mutable_reruns()->mutable_account();
  absl::StrAppend(&account, account.empty() ? "" : " ", sentence);
}

int64_t OldestStampAllowed(const Match& before, v1::Command command, int64_t now_us) {
  MatchClock clock = before.clock();
  if (clock.frame_index == 0) clock.start_us = now_us;
  clock.now_us = now_us;
  command.set_client_time_us(kNeverUs);
  return ChooseRewind(before.rules().fairness, clock, command,
                      before.actors().Find(command.actor_id()), /*is_attack=*/false)
      .used_us;
}

class StampSearch {
 public:
  StampSearch(RecentPast& past, const CommandPlace& place, v1::InspectedShot& shot)
      : past_(past), place_(place), shot_(shot), used_us_(shot.verdict().rewind().used_us()) {}

  uint64_t work() const { return work_; }

  void Run(int64_t oldest_us, int64_t step_us) {
    const int64_t now_us = shot_.frame_time_us();
    std::vector<int64_t> tried;
    for (int64_t size_us = step_us; size_us < now_us - oldest_us + step_us; size_us += step_us) {
      for (const int64_t sign : {-1, 1}) {
        const int64_t stamp_us = std::clamp(used_us_ + sign * size_us, oldest_us, now_us);
        if (stamp_us == used_us_ || std::ranges::count(tried, stamp_us) > 0) continue;
        tried.push_back(stamp_us);
        const Rerun rerun = Try(stamp_us);
        if (rerun.ending == Rerun::Ending::kHit) {
          return ReportNearestHit(used_us_ + sign * (size_us - step_us), stamp_us, rerun);
        }
      }
    }
    ReportNoHit(tried, now_us - oldest_us, step_us);
  }

 private:
  Rerun Try(int64_t stamp_us) {
    Rerun rerun = RerunWithStamp(past_, place_, stamp_us);
    work_ += rerun.work;
    ++endings_[rerun.ending];
    return rerun;
  }

  // Halves the span between a stamp that misses and one that hits, in whole milliseconds.
  void ReportNearestHit(int64_t miss_us, int64_t hit_us, Rerun hit) {
    while (std::abs(hit_us - miss_us) >= 2 * kUsPerMs) {
      const int64_t middle_us = miss_us + (hit_us - miss_us) / (2 * kUsPerMs) * kUsPerMs;
      Rerun rerun = Try(middle_us);
      if (rerun.ending != Rerun::Ending::kHit) {
        miss_us = middle_us;
        continue;
      }
      hit_us = middle_us;
      hit = std::move(rerun);
    }
    shot_.mutable_reruns()->set_would_hit_stamp_us(hit_us);
    shot_.mutable_reruns()->set_would_hit_actor_id(hit.target_id);
    AddToAccount(absl::StrCat("It would have hit ", LandingOf(hit), " with a rewind time ",
                              MillisecondsIn(hit_us - used_us_), " ms ",
                              hit_us < used_us_ ? "earlier." : "later."),
                 shot_);
  }

  void ReportNoHit(const std::vector<int64_t>& tried, int64_t depth_us, int64_t step_us) {
    if (tried.empty()) return AddToAccount("The limits allow it no other rewind time.", shot_);
    if (endings_[Rerun::Ending::kUnfinished] > 0) {
      return AddToAccount("At some other rewind times it lasts too long to be followed to its end.",
                          shot_);
    }
    const int turned_aside = endings_[Rerun::Ending::kTurnedAside];
    const int refused = endings_[Rerun::Ending::kRefused];
    std::string words = absl::StrCat("It was run again with ", Counted(tried.size(), "other stamp"),
                                     ", every ", MillisecondsIn(step_us), " ms from 0 to ",
                                     MillisecondsIn(depth_us), " ms back, and none ",
                                     turned_aside > 0 ? "landed on" : "hit", " an opponent.");
    if (turned_aside > 0) {
      absl::StrAppend(&words, " ", turned_aside, " met a defence or a dead body.");
    }
    if (refused > 0) absl::StrAppend(&words, " The engine refused ", refused, " of them.");
    AddToAccount(words, shot_);
    if (turned_aside > 0) return;
    shot_.mutable_reruns()->mutable_would_miss_stamps_us()->Add(tried.begin(), tried.end());
  }

  RecentPast& past_;
  const CommandPlace place_;
  v1::InspectedShot& shot_;
  const int64_t used_us_;
  uint64_t work_ = 0;
  std::map<Rerun::Ending, int> endings_;
};

}  // namespace

void TryAsAsked(RecentPast& past, const CommandPlace& place, v1::InspectedShot& shot) {
  const std::optional<Rerun> rerun = RerunAsAsked(past, place, shot.verdict().rewind().asked_us());
  if (!rerun || rerun->ending == Rerun::Ending::kUnfinished) return;
  const bool hits = rerun->ending == Rerun::Ending::kHit;
  shot.mutable_reruns()->set_would_hit_as_asked(hits);
  AddToAccount(
      absl::StrCat("At the time that it asked for, it would ",
                   hits ? "have hit " + LandingOf(*rerun) : "not have landed on an opponent", "."),
      shot);
}

uint64_t TryOtherStamps(RecentPast& past, const CommandPlace& place, bool is_instant,
                        v1::InspectedShot& shot) {
  const Match* before = past.Before(place.frame_index);
  const v1::Frame* frame = past.FrameAt(place.frame_index);
  if (before == nullptr || frame == nullptr) return 0;
  const int64_t now_us = shot.frame_time_us();
  const int64_t oldest_us =
      std::min(OldestStampAllowed(*before, frame->commands(place.index), now_us), now_us);
  const int64_t widest_step_us = (now_us - oldest_us) / kMaxStamps / kUsPerMs * kUsPerMs;
  StampSearch search(past, place, shot);
  search.Run(oldest_us, std::max(is_instant ? kInstantStepUs : kLastingStepUs, widest_step_us));
  return search.work();
}

}  // namespace hindsight
