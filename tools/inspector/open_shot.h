#pragma once

#include <variant>

#include "tools/inspector/headline.h"
#include "tools/inspector/picture.h"
#include "tools/replay/attacks.h"
#include "tools/replay/rerun.h"

namespace hindsight {

using AttackEvent = std::variant<Departure, Trace, BlastTrace, BlockedLine, HitTrace>;

// Gathers what one attack does, frame by frame, until it can be written down.
class OpenShot {
 public:
  struct Attack {
    CommandPlace place;
    const v1::Command& command;
    const v1::Verdict& verdict;
    AttackName name;
  };
  // `match` has just played its command. With no `picture`, none is taken.
  OpenShot(const Match& match, RecentPast& past, const Attack& attack,
           std::optional<Picture> picture);

  // These five are for the frame that has just been played, and EndFrame comes last.
  void Add(const Match& match, const AttackEvent& event);
  void Add(const v1::Damage& damage);
  void Add(const v1::Healing& healing) { findings_.AddHealing(healing); }
  void Add(const v1::CosmeticBatch::ActionCue& cue);
  void Add(const Rules& rules, const AreaState& area);
  void EndFrame(const Match& match, RecentPast& past);

  // Call one of these two when it is no longer followed.
  void End(const Match& match, const v1::Frame& frame, const v1::FrameResult& result);
  void BreakOff() { findings_.is_unfinished = true; }
  void MarkAmbiguous() { findings_.is_ambiguous = true; }

  const CommandPlace& place() const { return place_; }
  const Vec3& origin() const { return findings_.origin; }
  // Whether other rewind times might have changed it.
  bool IsWorthRerunning() const;
  // Returns the work that it took. Unless it `may_search`, it tries only the time that was asked
  // for.
  uint64_t RunAgain(RecentPast& past, bool may_search);

  v1::InspectedShot Conclude(const Axes& axes) &&;

 private:
  void Note(const Match& match, const Departure& departure);
  void Note(const Match& match, const Trace& trace);
  void Note(const Match& match, const BlastTrace& blast);
  void Note(const Match& match, const BlockedLine& line);
  void Note(const Match& match, const HitTrace& hit);
  bool IsNearMiss() const;
  void TakePicture(const Match& match, RecentPast& past, const View& view);

  const CommandPlace place_;
  const int64_t acts_until_us_;
  v1::InspectedShot shot_;
  std::string clamp_;
  Findings findings_;
  NearMissSearch search_;
  std::optional<Ray> aim_;
  bool has_departed_ = false;
  bool is_swing_ = false;
  bool is_instant_ = true;
  uint64_t last_projectile_id_ = 0;

  std::optional<Picture> picture_;
  // Of the victim that the picture shows.
  Victim::Importance pictured_importance_ = Victim::Importance::kUnimportant;
  // This frame's: of the best near miss, and of the last hit on each life, by its serial.
  std::optional<View> miss_view_;
  std::map<uint64_t, View> hit_views_;
};

}  // namespace hindsight
