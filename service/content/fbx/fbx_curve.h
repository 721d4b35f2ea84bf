#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "service/content/fbx/fbx_file.h"

namespace hindsight {

inline constexpr double kFbxTicksPerSecond = 46'186'158'000;

// One number of one property, over time. Times are in seconds.
class FbxCurve {
 public:
  static absl::StatusOr<FbxCurve> Read(FbxFile& file, const FbxObject& curve);

  bool empty() const { return keys_.empty(); }
  // Whether it is set to do more than hold its first or last key, and the span reaches past that.
  bool IsExtrapolatedIn(double from, double to) const;
  // These need it not to be empty. It holds its first and last keys.
  double At(double seconds) const;
  // Adds its keys' times, and enough others for a plain blend to follow it.
  void AddTimesToSample(double from, double to, std::vector<double>& times) const;
  double first_time() const { return keys_.front().time; }
  double last_time() const { return keys_.back().time; }

 private:
  struct Key {
    double time = 0;
    double value = 0;
    // The rest is about the way to the next key.
    uint32_t flags = 0;
    // Each slope is for a second, and each weight is a share of the time between the two.
    double slope_out = 0;
    double next_slope_in = 0;
    double weight_out = 1.0 / 3;
    double next_weight_in = 1.0 / 3;
  };

  absl::Status ReadAttributes(FbxFile& file, const FbxRecord& record);
  void FindAutomaticSlopes();

  std::vector<Key> keys_;
  bool holds_first_ = true;
  bool holds_last_ = true;
};

}  // namespace hindsight
