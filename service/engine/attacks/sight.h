#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/attacks/targets.h"
#include "service/engine/geometry/shadow.h"
#include "service/engine/state/view.h"

namespace hindsight {

// Lines of sight in one view. The level blocks them, and so do the obstacles that the filter
// admits. Areas such as smoke block only Passage::kSight. All that it is given must outlive it.
class Sight {
 public:
  Sight(const View& view, WorkBudget& budget, const TargetFilter& filter)
      : view_(view), scene_(view.scene()), budget_(budget), filter_(filter) {}

  // `to`, if the line is clear. Touching at either end does not block it, nor does `looked_at`. A
  // point on the level comes back an epsilon to the near side, since a triangle has no inside.
  std::optional<Vec3> Reach(const Vec3& from, const Vec3& to,
                            const Actor* looked_at = nullptr) const;
  bool IsClear(const Vec3& from, const Vec3& to, const Actor* looked_at = nullptr) const {
    return Reach(from, to, looked_at).has_value();
  }

  // How far a ray goes before it is blocked, if that is within `range`.
  std::optional<double> DistanceToCover(const Ray& ray, double range) const;

  // Whether `eye` sees any of eight points of any of the actor's hitboxes (the nearest, the middle,
  // the ends and four on the outline), or sees between them through a slit.
  bool SeesAnyHitbox(const Vec3& eye, const Actor& actor, const PosedBody& pose) const;

 private:
  // A primitive of the level, a hitbox of an obstacle, or any area.
  struct Cover {
    const Actor* obstacle = nullptr;
    uint32_t index = 0;

    static constexpr uint32_t kArea = UINT32_MAX;

    friend bool operator==(const Cover&, const Cover&) = default;
  };
  struct Line {
    Vec3 end;
    // Nothing if it is clear.
    std::optional<Cover> cover;
  };
  // Two lines that end on one hitbox, and are blocked by different pieces of cover.
  struct Fan {
    Line first;
    Line second;
  };
  using Fans = absl::InlinedVector<Fan, 16>;

  // An area that blocks this viewer's sight.
  struct Cloud {
    Vec3 center;
    double radius;

    bool Hides(const Vec3& from, const Vec3& to, double margin = 0) const {
      return Distance(NearestOnSegment(from, to, center), center) + margin < radius;
    }
  };
  using Clouds = absl::InlinedVector<Cloud, 4>;
  // A look at one body, and what it has learnt of the cover so far.
  struct Search {
    const Vec3& eye;
    const Actor& actor;
    Clouds clouds;
    Shadow shadow;
    // A slit may lie in each.
    Fans fans;
  };

  Clouds CloudsNear(const Vec3& from, const Vec3& to, double radius) const;
  Line Look(const Vec3& from, const Vec3& to, const Actor* looked_at, const Clouds& clouds) const;
  Line Look(const Search& search, const Vec3& to) const {
    return Look(search.eye, to, &search.actor, search.clouds);
  }
  std::optional<HitboxHit> FirstObstacle(const Ray& ray, double range,
                                         const Actor* looked_at) const;
  bool SeesShape(Search& search, const Shape& shape) const;
  bool FindsSlit(Search& search, size_t hitbox_count) const;

  const View& view_;
  const Scene& scene_;
  WorkBudget& budget_;
  TargetFilter filter_;
};

// Unit vectors across a line of sight.
struct SightAxes {
  Vec3 side;
  Vec3 top;
};
SightAxes AxesOfSight(const Vec3& eye, const Vec3& target, const Vec3& up);

// A little inside the shape's edge in that direction, so that cover which is flush with it hides
// it.
Vec3 PointOfOutline(const Shape& shape, const Vec3& outwards);

}  // namespace hindsight
