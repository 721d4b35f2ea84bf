#include <protozero/varint.hpp>

#include "client_sdk/src/core/packet_format.h"
#include "google/protobuf/io/coded_stream.h"
#include "hindsight/cosmetic_packets.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

Vec3 NormalFrom(uint64_t bits) {
  constexpr uint64_t kFieldMask = (1U << packet::kNormalFieldBits) - 1;
  const auto field = [](uint64_t shifted) {
    return static_cast<double>(shifted & kFieldMask) / packet::kNormalSteps - 1;
  };
  Vec3 flat{field(bits), field(bits >> packet::kNormalFieldBits), 0};
  flat.z = 1 - std::abs(flat.x) - std::abs(flat.y);
  return UnitVector(flat.z < 0 ? packet::FoldLowerHalf(flat) : flat).value_or(Vec3{});
}

// Each method is false for bytes that the packer cannot have written.
class Unpacker {
 public:
  Unpacker(const std::string& bytes, double units_per_meter)
      : in_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
        centimetre_(units_per_meter / packet::kCentimetresPerMeter) {}

  bool Read() {
    char version = 0;
    if (!in_.ReadRaw(&version, 1) || version != packet::kFormatVersion) return false;
    uint8_t kind = 0;
    while (in_.ReadRaw(&kind, 1)) {
      if (!ReadRecord(kind)) return false;
    }
    return true;
  }

  v1::CosmeticBatch batch;

 private:
  bool ReadText(std::string& text) {
    int size = 0;
    return in_.ReadVarintSizeAsInt(&size) && in_.ReadString(&text, size);
  }

  bool ReadRecord(uint8_t kind) {
    std::string text;
    uint32_t actor_id = 0;
    switch (kind) {
      case packet::kShotWithFlash:
      case packet::kShotWithoutFlash:
        return ReadShot(kind == packet::kShotWithFlash);
      case packet::kMaterial:
        if (!ReadText(text) || !in_.ReadVarint32(&actor_id)) return false;
        materials_.emplace_back(text, actor_id);
        return true;
      case packet::kEvent:
        return ReadText(text) && batch.MergeFromString(text);
      case packet::kMiss:
      case packet::kImpact:
        return ReadMark(kind == packet::kImpact);
      default:
        return false;
    }
  }

  bool ReadShot(bool flash) {
    shot_ = batch.add_shots();
    uint32_t shooter_id = 0;
    uint64_t command_id = 0;
    if (!in_.ReadVarint32(&shooter_id) || !in_.ReadVarint64(&command_id) ||
        !ReadText(*shot_->mutable_cue())) {
      return false;
    }
    for (double* axis : {&base_.x, &base_.y, &base_.z}) {
      uint64_t bits = 0;
      if (!in_.ReadVarint64(&bits)) return false;
      *axis = static_cast<double>(protozero::decode_zigzag64(bits));
    }
    shot_->set_shooter_id(shooter_id);
    shot_->set_command_id(command_id);
    shot_->set_impacts_only(!flash);
    if (flash) ToWire(base_ * centimetre_, shot_->mutable_origin());
    return true;
  }

  bool ReadMark(bool is_impact) {
    packed::Bits bits = 0;
    if (shot_ == nullptr || !in_.ReadRaw(&bits, packet::kMarkBytes)) return false;
    Vec3 point = base_;
    for (double* axis : {&point.x, &point.y, &point.z}) {
      *axis += static_cast<double>(static_cast<int64_t>(bits & (2 * packet::kAxisBias - 1)) -
                                   packet::kAxisBias);
      bits >>= packet::kAxisBits;
    }
    if (!is_impact) {
      ToWire(point * centimetre_, shot_->add_misses());
      return true;
    }
    uint32_t material = 0;
    if (!in_.ReadVarint32(&material) || material == 0 || material > materials_.size()) return false;
    v1::CosmeticBatch::Impact& impact = *shot_->add_impacts();
    ToWire(point * centimetre_, impact.mutable_point());
    ToWire(NormalFrom(static_cast<uint64_t>(bits)), impact.mutable_normal());
    impact.set_surface(materials_[material - 1].first);
    impact.set_actor_id(materials_[material - 1].second);
    return true;
  }

  google::protobuf::io::CodedInputStream in_;
  const double centimetre_;
  std::vector<std::pair<std::string, uint32_t>> materials_;
  v1::CosmeticBatch::Shot* shot_ = nullptr;
  Vec3 base_;
};

}  // namespace

absl::Status UnpackCosmetics(const std::string& packet, double units_per_meter,
                             v1::CosmeticBatch& batch) {
  if (!(units_per_meter > 0)) return absl::InvalidArgumentError("units_per_meter must be above 0");
  Unpacker unpacker(packet, units_per_meter);
  if (!unpacker.Read()) {
    return absl::InvalidArgumentError("the cosmetic packet is damaged, or of a newer format");
  }
  batch.MergeFrom(unpacker.batch);
  return absl::OkStatus();
}

}  // namespace hindsight::sdk
