#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "service/base/vec3.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace hindsight {

struct Bounds {
  Vec3 low;
  Vec3 high;
};

inline Bounds Union(const Bounds& a, const Bounds& b) {
  return {Min(a.low, b.low), Max(a.high, b.high)};
}

// Embree, used only to find candidates. Its own triangle test leaks at shared corners and breaks
// ties differently from one CPU to the next, so the caller decides every hit. Candidates come in no
// fixed order, and there may be extra ones. Any number of threads may query at once.
class Bvh {
 public:
  // `isa` forces one of Embree's instruction sets, such as "sse2". Empty takes the best.
  static absl::StatusOr<Bvh> Build(const std::vector<Bounds>& items, const std::string& isa);

  // Around every item.
  const Bounds& bounds() const { return bounds_; }

  // `visit` returns how far along the ray still matters.
  void AlongRay(const Ray& ray, double range, absl::FunctionRef<double(uint32_t)> visit) const;
  void InSphere(const Vec3& center, double radius, absl::FunctionRef<void(uint32_t)> visit) const;

 private:
  struct Release {
    void operator()(RTCDeviceTy* device) const;
    void operator()(RTCSceneTy* scene) const;
  };

  // Only for a forced `isa`. It must outlive the scene, which in Embree 4.4 does not hold on to it.
  std::unique_ptr<RTCDeviceTy, Release> own_device_;
  std::unique_ptr<RTCSceneTy, Release> scene_;
  Bounds bounds_;
  // Embree's floats are measured from here, so a level far from the origin loses nothing.
  Vec3 center_;
  Vec3 half_extents_;
  double padding_ = 0;
};

}  // namespace hindsight
