#pragma once

#include <limits>
#include <map>
#include <set>

#include "hindsight/v1/inspection.pb.h"
#include "tools/replay/replay.h"

namespace hindsight {

struct ShotSelection {
  // Empty admits any, for both.
  std::vector<uint32_t> players;
  std::vector<uint64_t> commands;
  // Since the match's first frame.
  double from_seconds = 0;
  double to_seconds = std::numeric_limits<double>::infinity();
  uint32_t max_shots = 300;
};

// Watches a replay, and writes down what each selected shot met.
class Inspector : public TraceObserver {
 public:
  explicit Inspector(ShotSelection selection) : selection_(std::move(selection)) {}

  void OnTrace(const Trace& trace) override {
    traces_[{trace.credit.actor_id, trace.credit.command_id}].push_back(trace);
  }
  // After each frame.
  void Add(const Replay& replay);
  v1::Inspection Finish(const Replay& replay);

 private:
  using Key = std::pair<uint32_t, uint64_t>;

  bool Selects(const Match& match, const v1::Command& command) const;
  // Null once the page is full.
  v1::InspectedShot* Keep(const Key& key, v1::InspectedShot shot);
  v1::InspectedShot* Find(const Key& key);
  void AddCommands(const Replay& replay);
  void AddTraces(const Replay& replay, const Key& key, const std::vector<Trace>& traces);
  void CapturePoses(const Match& match, std::set<Slot> slots, const View& view,
                    v1::InspectedShot& shot);
  void NoteLevelAlong(const Match& match, const Vec3& from, const Vec3& to);

  const ShotSelection selection_;
  v1::Inspection inspection_;
  // Into the inspection's shots.
  std::map<Key, int> kept_;
  // Activations that have not attacked yet, and may never.
  std::map<Key, v1::InspectedShot> waiting_;
  std::map<Key, std::vector<Trace>> traces_;
  std::set<uint32_t> primitives_;
};

// One self-contained HTML page.
std::string InspectorPage(const v1::Inspection& inspection);

}  // namespace hindsight
