#include "service/content/fbx/fbx_curve.h"

#include <bit>
#include <cmath>

#include "service/base/status_macros.h"

namespace hindsight {
namespace {

// A key's flags.
constexpr uint32_t kConstant = 0x2;
constexpr uint32_t kCubic = 0x8;
// With kConstant, the next key's value holds in place of its own.
constexpr uint32_t kConstantNext = 0x100;
// Its numbers are then a tension, a continuity and a bias, and not slopes.
constexpr uint32_t kTcbTangent = 0x200;
constexpr uint32_t kUserTangent = 0x400;
constexpr uint32_t kFlatBesideEqualKey = 0x1000;
constexpr uint32_t kNoOvershoot = 0x4000;
constexpr uint32_t kWeightedOut = 0x1000000;
constexpr uint32_t kWeightedNextIn = 0x2000000;

constexpr size_t kNumbersPerAttribute = 4;
constexpr double kFullTangentWeight = 9999;

// Text files write these floats' bits, as whole numbers.
absl::StatusOr<std::vector<float>> ReadTangentData(FbxFile& file, const FbxRecord& record) {
  constexpr absl::string_view kName = "KeyAttrDataFloat";
  const auto bits = file.Array<int64_t>(record, kName);
  if (!bits.ok()) return file.Array<float>(record, kName);
  std::vector<float> floats;
  for (const int64_t word : *bits) {
    floats.push_back(std::bit_cast<float>(static_cast<uint32_t>(word)));
  }
  return floats;
}

double Bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

}  // namespace

absl::StatusOr<FbxCurve> FbxCurve::Read(FbxFile& file, const FbxObject& curve) {
  ASSIGN_OR_RETURN(const auto ticks, file.Array<int64_t>(curve.record(), "KeyTime"));
  ASSIGN_OR_RETURN(const auto values, file.Array<float>(curve.record(), "KeyValueFloat"));
  if (ticks.size() != values.size() || !std::ranges::is_sorted(ticks)) {
    return absl::InvalidArgumentError(
        "a curve's times are out of order, or do not match its values");
  }
  FbxCurve read;
  for (size_t i = 0; i < ticks.size(); ++i) {
    read.keys_.push_back({static_cast<double>(ticks[i]) / kFbxTicksPerSecond, values[i]});
  }
  RETURN_IF_ERROR(read.ReadAttributes(file, curve.record()));
  read.FindAutomaticSlopes();
  // The type is a letter, which a binary file stores as a number.
  const auto holds = [&](absl::string_view end) {
    const FbxRecord& type = curve.record().Child(end).Child("Type");
    return type.values.empty() || type.Text(0) == "C" || type.Integer(0) == 'C';
  };
  read.holds_first_ = holds("Pre-Extrapolation");
  read.holds_last_ = holds("Post-Extrapolation");
  return read;
}

bool FbxCurve::IsExtrapolatedIn(double from, double to) const {
  return keys_.size() > 1 &&
         ((!holds_first_ && from < first_time()) || (!holds_last_ && to > last_time()));
}

// Each attribute serves a run of keys. Keys past the last run are linear.
absl::Status FbxCurve::ReadAttributes(FbxFile& file, const FbxRecord& record) {
  ASSIGN_OR_RETURN(const auto flags, file.Array<int64_t>(record, "KeyAttrFlags"));
  ASSIGN_OR_RETURN(const auto runs, file.Array<int32_t>(record, "KeyAttrRefCount"));
  ASSIGN_OR_RETURN(const std::vector<float> data, ReadTangentData(file, record));
  if (runs.size() != flags.size() || data.size() < flags.size() * kNumbersPerAttribute) {
    return absl::InvalidArgumentError("a curve's tangents do not match its keys");
  }
  size_t next = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const float* const numbers = &data[run * kNumbersPerAttribute];
    const auto weights = std::bit_cast<std::array<uint16_t, 2>>(numbers[2]);
    const auto weight = [&](int end) { return std::min(weights[end] / kFullTangentWeight, 1.0); };
    for (int32_t i = 0; i < runs[run] && next < keys_.size(); ++i) {
      Key& key = keys_[next];
      ++next;
      key.flags = static_cast<uint32_t>(flags[run]);
      if ((key.flags & kTcbTangent) != 0) continue;
      key.slope_out = numbers[0];
      key.next_slope_in = numbers[1];
      if ((key.flags & kWeightedOut) != 0) key.weight_out = weight(0);
      if ((key.flags & kWeightedNextIn) != 0) key.next_weight_in = weight(1);
    }
  }
  return absl::OkStatus();
}

// Exporters leave these as 0 for the reader to work out.
void FbxCurve::FindAutomaticSlopes() {
  for (size_t i = 0; i < keys_.size(); ++i) {
    Key& key = keys_[i];
    if ((key.flags & kCubic) == 0 || (key.flags & kUserTangent) != 0) continue;
    Key& before = keys_[i > 0 ? i - 1 : 0];
    const Key& after = keys_[std::min(i + 1, keys_.size() - 1)];
    if (after.time == before.time) continue;
    double slope = (after.value - before.value) / (after.time - before.time);
    const double rise_before = key.value - before.value;
    const double rise_after = after.value - key.value;
    if ((key.flags & kFlatBesideEqualKey) != 0 && rise_before * rise_after == 0) slope = 0;
    if ((key.flags & kNoOvershoot) != 0) {
      const double steepest = rise_before * rise_after <= 0
                                  ? 0
                                  : 3 * std::min(std::abs(rise_before) / (key.time - before.time),
                                                 std::abs(rise_after) / (after.time - key.time));
      slope = std::clamp(slope, -steepest, steepest);
    }
    if (key.slope_out == 0) key.slope_out = slope;
    if (i > 0 && before.next_slope_in == 0) before.next_slope_in = slope;
  }
}

double FbxCurve::At(double seconds) const {
  const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Key::time);
  if (next == keys_.begin()) return next->value;
  const Key& key = *(next - 1);
  if (next == keys_.end() || seconds == key.time) return key.value;
  if ((key.flags & kConstant) != 0) {
    return (key.flags & kConstantNext) != 0 ? next->value : key.value;
  }
  const double span = next->time - key.time;
  double share = (seconds - key.time) / span;
  if ((key.flags & kCubic) == 0) return key.value + (next->value - key.value) * share;

  if ((key.flags & (kWeightedOut | kWeightedNextIn)) != 0) {
    // Weights bend time too, so the place along the curve is found by halving.
    constexpr int kHalvings = 24;
    double low = 0;
    double high = 1;
    for (int i = 0; i < kHalvings; ++i) {
      const double middle = (low + high) / 2;
      (Bezier(0, key.weight_out, 1 - key.next_weight_in, 1, middle) < share ? low : high) = middle;
    }
    share = low;
  }
  return Bezier(key.value, key.value + key.slope_out * span * key.weight_out,
                next->value - key.next_slope_in * span * key.next_weight_in, next->value, share);
}

void FbxCurve::AddTimesToSample(double from, double to, std::vector<double>& times) const {
  // Keys this close are frames that were baked. Engines slerp between those, and must: their angles
  // can jump by half a turn where the rotation hardly changes.
  constexpr double kLongestFrameSeconds = 1.0 / 23;
  constexpr double kSamplesPerSecond = 60;
  constexpr double kJumpSeconds = 1e-4;
  const auto add = [&](double time) {
    if (time > from && time < to) times.push_back(time);
  };
  for (size_t i = 0; i < keys_.size(); ++i) {
    const Key& key = keys_[i];
    add(key.time);
    if (i + 1 == keys_.size()) break;
    const Key& next = keys_[i + 1];
    const bool bends = (key.flags & kCubic) != 0 && (key.slope_out != 0 || key.next_slope_in != 0);
    if (key.value == next.value && !bends) continue;
    if ((key.flags & kConstant) != 0) {
      add((key.flags & kConstantNext) != 0 ? key.time + kJumpSeconds : next.time - kJumpSeconds);
    } else if (next.time - key.time > kLongestFrameSeconds) {
      const auto step_of = [&](double time) {
        return static_cast<int64_t>((std::clamp(time, from, to) - from) * kSamplesPerSecond);
      };
      for (int64_t step = step_of(key.time) + 1; step <= step_of(next.time); ++step) {
        add(from + static_cast<double>(step) / kSamplesPerSecond);
      }
    }
  }
}

}  // namespace hindsight
