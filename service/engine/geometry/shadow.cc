// Each triangle is wound the same way as the eye sees it, so an edge that two share from either
// side runs both ways, and cancels. The edges that are left go once round a direction for each
// triangle that covers it. They must go round one that is on the inner side of them all.
#include "service/engine/geometry/shadow.h"

#include <algorithm>

namespace hindsight {

void Shadow::Add(const Triangle& triangle) {
  const auto is_same = [&](const Face& face) { return face.triangle == triangle; };
  if (std::ranges::any_of(faces_, is_same)) return;

  Triangle wound = triangle;
  if (Dot(AreaNormal(wound), wound[0] - eye_) < 0) std::swap(wound[1], wound[2]);
  const Vec3 away = UnitVector(AreaNormal(wound)).value_or(Vec3{});
  const double height = Dot(away, wound[0] - eye_);
  if (height <= margin_) return;

  const auto is_joined = [&](const Face& face) {
    return std::ranges::find_first_of(face.triangle, triangle) != face.triangle.end();
  };
  if (faces_.size() == kMaxFaces || std::ranges::none_of(faces_, is_joined)) {
    faces_.clear();
    outline_.clear();
  }
  faces_.push_back({triangle, {away, height}});
  for (size_t corner = 0; corner < wound.size(); ++corner) {
    const Vec3& from = wound[corner];
    const Vec3& to = wound[(corner + 1) % wound.size()];
    const auto shared = std::ranges::find_if(
        outline_, [&](const Edge& edge) { return edge.from == to && edge.to == from; });
    if (shared != outline_.end()) {
      outline_.erase(shared);
      continue;
    }
    const Vec3 inwards = UnitVector(Cross(from - eye_, to - from)).value_or(Vec3{});
    outline_.push_back({from, to, {inwards}});
  }
}

bool Shadow::Hides(const Capsule& capsule) const {
  const auto holds = [&](const HalfSpace& half) {
    const double lowest =
        std::min(Dot(half.normal, capsule.a - eye_), Dot(half.normal, capsule.b - eye_));
    return lowest - capsule.radius - margin_ > half.height;
  };
  return !faces_.empty() && std::ranges::all_of(outline_, holds, &Edge::inside) &&
         std::ranges::all_of(faces_, holds, &Face::behind);
}

}  // namespace hindsight
