#include <algorithm>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "client_sdk/src/core/packet_format.h"
#include "hindsight/cosmetic_packets.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

using Batch = v1::CosmeticBatch;

constexpr size_t kMinPacketBytes = 256;
// A larger coordinate, or a NaN, is sent as zero, so that each fits an int64_t.
constexpr double kMaxCentimetres = 1e15;

void PutNumber(uint64_t value, std::string& out) { protozero::add_varint_to_buffer(&out, value); }

void PutText(const std::string& text, std::string& out) {
  PutNumber(text.size(), out);
  out += text;
}

uint64_t NormalBits(const Vec3& normal) {
  const Vec3 unit = UnitVector(normal).value_or(Vec3{0, 0, 1});
  Vec3 flat = unit / (std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z));
  if (flat.z < 0) flat = packet::FoldLowerHalf(flat);
  const auto field = [](double value) {
    return std::lround(value * packet::kNormalSteps) + packet::kNormalSteps;
  };
  return field(flat.x) | field(flat.y) << packet::kNormalFieldBits;
}

class Packer {
 public:
  explicit Packer(const PacketOptions& options) : options_(options) {}

  absl::StatusOr<std::vector<std::string>> Pack(const Batch& batch) {
    for (const Batch::Shot& shot : batch.shots()) AddShot(shot);
    for (Batch::Flight flight : batch.flights()) {
      if (!IsRelevant(&flight.position(), flight.owner_id())) continue;
      Round(*flight.mutable_position());
      AddEvent([&](Batch& event) { *event.add_flights() = flight; });
    }
    for (Batch::Detonation blast : batch.detonations()) {
      if (!IsRelevant(&blast.center(), blast.source_id())) continue;
      Round(*blast.mutable_center());
      blast.set_command_id(OwnCommand(blast.source_id(), blast.command_id()));
      AddEvent([&](Batch& event) { *event.add_detonations() = blast; });
    }
    for (Batch::AreaCue area : batch.areas()) {
      if (!IsRelevant(&area.center(), area.owner_id())) continue;
      Round(*area.mutable_center());
      AddEvent([&](Batch& event) { *event.add_areas() = area; });
    }
    for (Batch::ActionCue cue : batch.actions()) {
      cue.set_command_id(OwnCommand(cue.actor_id(), cue.command_id()));
      if (IsRelevant(nullptr, cue.actor_id())) {
        AddEvent([&](Batch& event) { *event.add_actions() = cue; });
      }
    }
    for (const Batch::Reaction& cue : batch.reactions()) {
      if (IsRelevant(nullptr, cue.actor_id())) {
        AddEvent([&](Batch& event) { *event.add_reactions() = cue; });
      }
    }
    for (const Batch::Death& cue : batch.deaths()) {
      if (IsRelevant(nullptr, cue.actor_id())) {
        AddEvent([&](Batch& event) { *event.add_deaths() = cue; });
      }
    }
    if (too_large_) {
      return absl::InvalidArgumentError("one event's names alone are larger than max_packet_bytes");
    }
    return std::move(packets_);
  }

 private:
  bool IsRelevant(const v1::Vec3* point, uint32_t actor_id) const {
    return !options_.is_relevant || options_.is_relevant(point, actor_id);
  }
  uint64_t OwnCommand(uint32_t actor_id, uint64_t command_id) const {
    return actor_id == options_.player_id ? command_id : 0;
  }
  Vec3 Centimetres(const v1::Vec3& point) const {
    const Vec3 exact = FromWire(point) * (packet::kCentimetresPerMeter / options_.units_per_meter);
    const auto whole = [](double value) {
      return std::abs(value) < kMaxCentimetres ? std::round(value) : 0;
    };
    return {whole(exact.x), whole(exact.y), whole(exact.z)};
  }
  void Round(v1::Vec3& point) const {
    ToWire(Centimetres(point) * (options_.units_per_meter / packet::kCentimetresPerMeter), &point);
  }

  // `write` returns a record's bytes, which depend on what the packet already holds. So if they do
  // not fit, it is called again for the new packet.
  template <typename Write>
  void Append(Write write) {
    std::string bytes = packets_.empty() ? "" : write();
    if (packets_.empty() || packets_.back().size() + bytes.size() > options_.max_packet_bytes) {
      packets_.emplace_back(1, packet::kFormatVersion);
      materials_.clear();
      base_.reset();
      bytes = write();
    }
    packets_.back() += bytes;
    if (packets_.back().size() > options_.max_packet_bytes) too_large_ = true;
  }

  template <typename Fill>
  void AddEvent(Fill fill) {
    Batch event;
    fill(event);
    std::string bytes(1, packet::kEvent);
    PutText(event.SerializeAsString(), bytes);
    Append([&] { return bytes; });
  }

  std::string ShotRecord(const Batch::Shot& shot, bool flash, const Vec3& base) {
    base_ = base;
    std::string bytes(1, flash ? packet::kShotWithFlash : packet::kShotWithoutFlash);
    PutNumber(shot.shooter_id(), bytes);
    PutNumber(OwnCommand(shot.shooter_id(), shot.command_id()), bytes);
    PutText(shot.cue(), bytes);
    for (const double axis : {base.x, base.y, base.z}) {
      PutNumber(protozero::encode_zigzag64(static_cast<int64_t>(axis)), bytes);
    }
    return bytes;
  }

  // `impact` is null for a miss.
  std::string MarkRecord(const Batch::Shot& shot, const Vec3& point, const Batch::Impact* impact) {
    std::string bytes;
    if (!base_ || MaxAbs(point - *base_) >= packet::kAxisBias) {
      bytes = ShotRecord(shot, /*flash=*/false, point);
    }
    const Vec3 offset = point - base_.value_or(point);
    packed::Bits bits = impact != nullptr ? NormalBits(FromWire(impact->normal())) : 0;
    for (const double axis : {offset.z, offset.y, offset.x}) {
      bits = bits << packet::kAxisBits | static_cast<uint64_t>(axis + packet::kAxisBias);
    }
    const size_t material = impact != nullptr ? MaterialOf(*impact, bytes) : 0;
    bytes += static_cast<char>(impact != nullptr ? packet::kImpact : packet::kMiss);
    bytes.append(reinterpret_cast<const char*>(&bits), packet::kMarkBytes);
    if (impact != nullptr) PutNumber(material, bytes);
    return bytes;
  }

  // The material's number, from 1. Its record is added to `bytes` if it is new to this packet.
  size_t MaterialOf(const Batch::Impact& impact, std::string& bytes) {
    const std::pair material(impact.surface(), impact.actor_id());
    const size_t index =
        std::find(materials_.begin(), materials_.end(), material) - materials_.begin();
    if (index == materials_.size()) {
      materials_.push_back(material);
      bytes += static_cast<char>(packet::kMaterial);
      PutText(material.first, bytes);
      PutNumber(material.second, bytes);
    }
    return index + 1;
  }

  void AddShot(const Batch::Shot& shot) {
    base_.reset();
    if (!shot.impacts_only() && shot.shooter_id() != options_.player_id &&
        IsRelevant(&shot.origin(), shot.shooter_id())) {
      Append([&] { return ShotRecord(shot, /*flash=*/true, Centimetres(shot.origin())); });
    }
    for (const Batch::Impact& impact : shot.impacts()) {
      if (!IsRelevant(&impact.point(), impact.actor_id())) continue;
      Append([&] { return MarkRecord(shot, Centimetres(impact.point()), &impact); });
    }
    for (const v1::Vec3& miss : shot.misses()) {
      if (IsRelevant(&miss, 0)) {
        Append([&] { return MarkRecord(shot, Centimetres(miss), nullptr); });
      }
    }
  }

  const PacketOptions& options_;
  std::vector<std::string> packets_;
  // Of the last packet.
  std::vector<std::pair<std::string, uint32_t>> materials_;
  std::optional<Vec3> base_;
  bool too_large_ = false;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> PackCosmetics(const v1::CosmeticBatch& batch,
                                                       const PacketOptions& options) {
  if (options.max_packet_bytes < kMinPacketBytes || !(options.units_per_meter > 0)) {
    return absl::InvalidArgumentError(
        "max_packet_bytes must be at least 256, and units_per_meter above 0");
  }
  return Packer(options).Pack(batch);
}

}  // namespace hindsight::sdk
