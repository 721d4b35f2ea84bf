#pragma once

#include <limits>
#include <map>

#include "hindsight/v1/inspection.pb.h"
#include "tools/inspector/nearby_level.h"
#include "tools/inspector/open_shot.h"
#include "tools/replay/replay.h"

namespace hindsight {

struct ShotSelection {
  // Empty admits any, for both.
  std::vector<uint32_t> players;
  std::vector<uint64_t> commands;
  // Since the match's first frame, to the millisecond as the page shows it.
  double from_seconds = 0;
  double to_seconds = std::numeric_limits<double>::infinity();
  uint32_t max_shots = 500'000;
};

struct InspectorOptions {
  ShotSelection selection;
  // Otherwise it takes no pictures, and keeps the details of every shot.
  bool is_for_page = true;
  // Where the characters' meshes are.
  std::filesystem::path content;
  // If false, the bodies decide.
  bool is_left_handed = false;

  // On a page, this many shots have a slider, and this many a picture and details.
  uint32_t max_sliders = 2000;
  uint32_t max_pictures = 30'000;
  // The Rerun::work that may be spent on other stamps, besides a share of the match's own.
  int64_t spare_rerun_work = 2'000'000;
};

// Watches a replay, and writes down what became of each selected attack.
class Inspector : public TraceObserver {
 public:
  // Before the replay's first frame. It must outlive this.
  Inspector(const Replay& replay, InspectorOptions options);

  void OnDeparture(const Departure& departure) override { events_.emplace_back(departure); }
  void OnTrace(const Trace& trace) override { events_.emplace_back(trace); }
  void OnBlast(const BlastTrace& blast) override { events_.emplace_back(blast); }
  void OnBlockedLine(const BlockedLine& line) override { events_.emplace_back(line); }
  void OnHit(const HitTrace& hit) override { events_.emplace_back(hit); }

  // After each frame.
  void AddFrame();
  v1::Inspection Finish() &&;

 private:
  struct Entry {
    // Into the inspection's shots.
    int index = 0;
    OpenShot shot;
    // Once it is not, it stays open only for the effects that it has left.
    bool is_under_way = true;
  };

  bool Selects(const v1::Command& command) const;
  void OpenAttacks();
  void Open(const OpenShot::Attack& attack);
  void ShareOutEvents();
  void CloseEndedAttacks();
  void Close(Entry entry);
  void RunDueReruns(bool is_at_end);
  void Conclude(Entry entry);
  // At a gap, or at the end.
  void BreakOff();

  const Replay& replay_;
  const InspectorOptions options_;
  v1::Inspection inspection_;
  Axes axes_;
  // It gives up asking the bodies after a few shots.
  int handedness_tries_left_ = 32;
  RecentPast past_;
  NearbyLevel nearby_level_;
  std::vector<AttackEvent> events_;
  std::map<AttackKey, Entry> open_;
  std::map<CommandPlace, Entry> awaiting_reruns_;
  int64_t rerun_work_left_;
};

// One self-contained HTML page.
std::string InspectorPage(const v1::Inspection& inspection);

}  // namespace hindsight
