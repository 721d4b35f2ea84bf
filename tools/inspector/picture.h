#pragma once

#include <map>
#include <set>
#include <vector>

#include "hindsight/v1/inspection.pb.h"
#include "tools/replay/recent_past.h"

namespace hindsight {

// One life, which can be looked for in any copy of its match.
struct LifeRef {
  static LifeRef Of(const Scene& scene, Slot slot) { return {slot, scene.actors()[slot].serial}; }
  // Null if that copy does not have it.
  const Actor* In(const Scene& scene) const;

  Slot slot = 0;
  uint64_t serial = 0;
};

// What the page draws of one attack. Its views must be of the frame that `match` has just played.
class Picture {
 public:
  // Besides the times that matter, the slider gets this many steps across the rewind window.
  explicit Picture(int slider_steps) : slider_steps_(slider_steps) {}

  void AddTrace(const Trace& trace);
  void AddBlast(const Vec3& center, double radius);
  void AddArea(const Rules& rules, const AreaState& area);
  // As at the view's own time.
  void PoseShooter(const View& view, const Actor& shooter);

  struct Subjects {
    std::vector<LifeRef> targets;
    std::vector<LifeRef> bystanders;
    // From the time that was used to the one that was asked for.
    int64_t asked_shift_us = 0;
  };
  // Poses them, with whatever they ride, in place of any others.
  void Take(const Match& match, RecentPast& past, const View& view, const Subjects& subjects);
  // Adds the moment at which it would have hit.
  void AddWouldHit(RecentPast& past, int64_t shift_us);

  // `shot` must have its origin.
  void WriteTo(v1::InspectedShot& shot) &&;

 private:
  using Body = v1::InspectedShot::Body;
  struct Figure {
    LifeRef life;
    Body body;
  };
  struct Stroke {
    v1::Cause cause = v1::CAUSE_UNSPECIFIED;
    std::vector<Vec3> points;
  };

  void AddFigure(const Scene& scene, const LifeRef& life, Body::Role role);
  void AddCarriersAndRiders(const Scene& scene);
  void AddMoments(const Scene& scene, int64_t time_us);
  void AddAreasAround(const Scene& scene);

  const int slider_steps_;
  // By projectile and pellet.
  std::map<std::pair<uint64_t, uint32_t>, Stroke> strokes_;
  size_t point_count_ = 0;
  int64_t last_blade_us_ = kNeverUs;
  std::vector<v1::InspectedShot::Sphere> spheres_;
  std::set<uint64_t> area_ids_;
  std::optional<Figure> shooter_;

  // Of the last Take.
  std::vector<Figure> figures_;
  Viewpoint viewpoint_;
  CarrierFrames frames_;
  int64_t server_us_ = 0;
  std::optional<int64_t> asked_us_;
  std::optional<int64_t> would_hit_us_;
};

}  // namespace hindsight
