#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/items.pb.h"

namespace hindsight {
class SpreadPattern;
}

namespace hindsight::sdk {

// The service's own spread sampler, so that a game client can draw the pellets that it will fire.
//
// A client that knows the seed and its next command id can also aim to cancel the spread. Share
// them only if that is a price that you accept.
class SpreadSampler {
 public:
  using Direction = std::array<double, 3>;

  struct Shot {
    uint64_t seed = 0;
    uint32_t actor_id = 0;
    uint64_t command_id = 0;
    // Any length but zero.
    Direction aim = {};
    // With bloom and tags, as Verdict.half_angle_degrees reports it.
    double half_angle_degrees = 0;
    uint32_t pellets = 1;
  };

  // Only the spread's density is used.
  static absl::StatusOr<SpreadSampler> Create(const v1::Spread& spread);

  // Of length 1, and equal to the service's to the bit. Empty if the aim or angle is malformed.
  std::vector<Direction> Pellets(const Shot& shot) const;

 private:
  std::shared_ptr<const SpreadPattern> pattern_;
};

}  // namespace hindsight::sdk
