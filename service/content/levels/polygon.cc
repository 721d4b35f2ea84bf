// A face is seen along the axis that is nearest its normal, and its ears are clipped one by one. If
// no triangle comes out turned over, they cover the face exactly.
//
// The first try is in single precision, and lets a diagonal pass through a corner. It decides the
// hashes of the levels that it gets right (see mesh_scene.h). The second is strict, for the rest.
#include "service/content/levels/polygon.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "absl/container/inlined_vector.h"
#include "service/base/assert.h"
#include "service/base/portable_math.h"

namespace hindsight {
namespace {

// Positions in the face's list of corners.
using Ear = std::array<uint32_t, 3>;
using Ears = absl::InlinedVector<Ear, 8>;
using FlatPoint = std::array<float, 2>;
using Outline = absl::InlinedVector<FlatPoint, 8>;
using FaceCorners = absl::InlinedVector<Vertex, 8>;

// Counter-clockwise, whichever way the face looks.
Outline Flatten(const FaceCorners& corners) {
  // Newell's normal.
  Vertex normal = {};
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vertex& before = corners[i];
    const Vertex& at = corners[(i + 1) % corners.size()];
    const Vertex& after = corners[(i + 2) % corners.size()];
    for (int axis = 0; axis < 3; ++axis) {
      normal[axis] += at[(axis + 1) % 3] * (after[(axis + 2) % 3] - before[(axis + 2) % 3]);
    }
  }
  const int of_x_and_y = std::abs(normal[0]) > std::abs(normal[1]) ? 0 : 1;
  const int axis = std::abs(normal[of_x_and_y]) > std::abs(normal[2]) ? of_x_and_y : 2;
  int right = (axis + 1) % 3;
  int up = (axis + 2) % 3;
  if (normal[axis] < 0) std::swap(right, up);
  Outline outline;
  for (const Vertex& corner : corners) outline.push_back({corner[right], corner[up]});
  return outline;
}

// Twice the area of the triangle, which is negative if it runs clockwise.
double Turn(const FlatPoint& a, const FlatPoint& b, const FlatPoint& c) {
  const auto minus = [](double from, double taken) { return from - taken; };
  return minus(b[0], a[0]) * minus(c[1], a[1]) - minus(b[1], a[1]) * minus(c[0], a[0]);
}

// By barycentric coordinates.
bool IsWithin(const FlatPoint& point, const FlatPoint& a, const FlatPoint& b, const FlatPoint& c) {
  const auto dot = [&](const FlatPoint& p, const FlatPoint& q) -> double {
    return (p[0] - a[0]) * (q[0] - a[0]) + (p[1] - a[1]) * (q[1] - a[1]);
  };
  const double determinant = dot(b, b) * dot(c, c) - dot(b, c) * dot(b, c);
  if (determinant == 0) return false;
  const double toward_b =
      (dot(c, c) * dot(b, point) - dot(b, c) * dot(c, point)) * (1 / determinant);
  const double toward_c =
      (dot(b, b) * dot(c, point) - dot(b, c) * dot(b, point)) * (1 / determinant);
  return toward_b > 0 && toward_c > 0 && toward_b + toward_c < 1;
}

// From the corner that points inwards, if one does.
Ears CutQuad(const FaceCorners& corners) {
  const auto toward = [&](uint32_t from, uint32_t steps) {
    Vertex v = corners[(from + steps) % 4];
    for (int axis = 0; axis < 3; ++axis) v[axis] -= corners[from][axis];
    const float length = std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (float& part : v) part *= length > 0 ? 1 / length : 1;
    return v;
  };
  const auto dot = [](const Vertex& a, const Vertex& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  };
  const auto is_reflex = [&](uint32_t corner) {
    const Vertex diagonal = toward(corner, 2);
    const float back = dot(toward(corner, 3), diagonal);
    const float ahead = dot(toward(corner, 1), diagonal);
    // The two angles pass a half turn where their cosines sum to 0, so most corners need no more.
    constexpr float kPlainlyConvex = 0.01F;
    return back + ahead < kPlainlyConvex &&
           ArcCosine(back) + ArcCosine(ahead) > std::numbers::pi_v<float>;
  };
  uint32_t first = 0;
  while (first < 4 && !is_reflex(first)) ++first;
  return {{first % 4, (first + 1) % 4, (first + 2) % 4},
          {first % 4, (first + 2) % 4, (first + 3) % 4}};
}

class EarClipper {
 public:
  EarClipper(const Outline& outline, bool is_strict, int64_t& steps_left)
      : outline_(outline), is_strict_(is_strict), steps_left_(steps_left), next_(outline.size()) {
    std::iota(next_.begin(), next_.end(), 1);
    next_.back() = 0;
  }

  // If it runs out of ears, it clips the corners that are left as they come.
  Ears Clip() {
    Ears ears;
    auto before = static_cast<uint32_t>(outline_.size() - 1);
    bool is_stuck = false;
    for (size_t left = outline_.size(); left > 3; --left) {
      size_t tried = 0;
      while (!is_stuck && !IsEar(EarAfter(before))) {
        before = next_[before];
        ++tried;
        is_stuck = tried == left || steps_left_ < 0;
      }
      ears.push_back(EarAfter(before));
      next_[before] = ears.back()[2];
    }
    ears.push_back(EarAfter(before));
    std::sort(ears.back().begin(), ears.back().end());
    return ears;
  }

 private:
  Ear EarAfter(uint32_t before) const { return {before, next_[before], next_[next_[before]]}; }

  bool IsEar(const Ear& ear) {
    const FlatPoint& a = outline_[ear[0]];
    const FlatPoint& b = outline_[ear[1]];
    const FlatPoint& c = outline_[ear[2]];
    const double turn = Turn(a, b, c);
    if (--steps_left_ < 0 || turn < 0) return false;
    if (!is_strict_) {
      return std::none_of(outline_.begin(), outline_.end(), [&](const FlatPoint& point) {
        --steps_left_;
        return point != a && point != b && point != c && IsWithin(point, a, b, c);
      });
    }
    // Clipping a corner with no area changes nothing.
    if (turn == 0) return true;
    for (uint32_t other = next_[ear[2]]; other != ear[0]; other = next_[other]) {
      --steps_left_;
      const FlatPoint& point = outline_[other];
      // Where a face is joined to its hole, two corners are in one place.
      if (point == a || point == b || point == c) continue;
      if (Turn(a, b, point) >= 0 && Turn(b, c, point) >= 0 && Turn(c, a, point) >= 0) return false;
    }
    return true;
  }

  const Outline& outline_;
  const bool is_strict_;
  int64_t& steps_left_;
  // The corners that are left, as a ring.
  absl::InlinedVector<uint32_t, 8> next_;
};

// A sliver that is no thicker than the file's rounding does not count.
bool HasTurnedOver(const Ears& ears, const Outline& outline) {
  constexpr double kSliverOfLength = 2e-5;
  constexpr double kSliverOfCoordinate = 5e-7;
  return std::any_of(ears.begin(), ears.end(), [&](const Ear& ear) {
    const double turn = Turn(outline[ear[0]], outline[ear[1]], outline[ear[2]]);
    if (turn >= 0) return false;
    double length = 0;
    double coordinate = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec3 from{outline[ear[i]][0], outline[ear[i]][1]};
      const Vec3 to{outline[ear[(i + 1) % 3]][0], outline[ear[(i + 1) % 3]][1]};
      length = std::max(length, Distance(from, to));
      coordinate = std::max(coordinate, MaxAbs(from));
    }
    return -turn / length > length * kSliverOfLength + coordinate * kSliverOfCoordinate;
  });
}

bool IsFlat(const FaceCorners& quad) {
  const Vec3 a = ToVec3(quad[1]) - ToVec3(quad[0]);
  const Vec3 b = ToVec3(quad[2]) - ToVec3(quad[0]);
  const Vec3 c = ToVec3(quad[3]) - ToVec3(quad[0]);
  constexpr double kFlatSine = 1e-4;
  return std::abs(Dot(Cross(a, b), c)) <= kFlatSine * Length(a) * Length(b) * Length(c);
}

// No two in a row start at one corner. Only the hash depends on this.
void VaryFirstCorners(Ears& ears) {
  for (size_t i = 1; i < ears.size(); ++i) {
    if (ears[i][0] == ears[i - 1][0]) ears[i] = {ears[i][2], ears[i][0], ears[i][1]};
  }
}

}  // namespace

absl::Status FaceCutter::Add(std::span<const uint32_t> corners, uint32_t material,
                             IndexedMesh& mesh, absl::FunctionRef<std::string()> place) {
  HINDSIGHT_ASSERT(corners.size() >= 3);
  if (corners.size() == 3) {
    mesh.faces.push_back({{corners[0], corners[1], corners[2]}, material});
    return absl::OkStatus();
  }
  constexpr int64_t kStepsPerCorner = 64;
  steps_left_ += kStepsPerCorner * std::ssize(corners);
  FaceCorners points;
  for (const uint32_t corner : corners) points.push_back(mesh.vertices[corner]);
  const Outline outline = Flatten(points);

  Ears ears;
  if (corners.size() == 4) {
    ears = CutQuad(points);
  } else {
    ears = EarClipper(outline, /*is_strict=*/false, steps_left_).Clip();
    VaryFirstCorners(ears);
  }
  if (HasTurnedOver(ears, outline)) {
    Ears strict = EarClipper(outline, /*is_strict=*/true, steps_left_).Clip();
    if (!HasTurnedOver(strict, outline)) {
      ears = std::move(strict);
    } else if (corners.size() > 4 || IsFlat(points)) {
      // A twisted quad, on the other hand, is two triangles in every tool.
      if (crossed_faces_ == 0) first_crossed_place_ = place();
      ++crossed_faces_;
    }
  }
  if (steps_left_ < 0) {
    return absl::InvalidArgumentError(
        "its faces have too many corners; have the exporter cut them into triangles");
  }
  for (const auto& [a, b, c] : ears) {
    mesh.faces.push_back({{corners[a], corners[b], corners[c]}, material});
  }
  return absl::OkStatus();
}

void FaceCutter::WarnOfCrossedFaces(MeshScene& scene) const {
  if (crossed_faces_ == 0) return;
  scene.warnings.push_back(
      absl::StrCat("a face ", first_crossed_place_, " crosses itself",
                   crossed_faces_ > 1 ? absl::StrCat(", as do ", crossed_faces_ - 1, " more") : "",
                   ", so its shape is a guess; have the exporter cut faces into triangles"));
}

}  // namespace hindsight
