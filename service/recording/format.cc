#include "service/recording/format.h"

#include "google/protobuf/io/coded_stream.h"
#include "hindsight/v1/files.pb.h"
#include "service/geometry/hash.h"

namespace hindsight {

uint64_t DigestOf(const v1::FrameResult& result) {
  Hasher hasher;
  const auto add_point = [&](const v1::Vec3& point) {
    hasher.Add(point.x(), point.y(), point.z());
  };
  hasher.Add(result.frame_index(), result.problems_size());
  for (const v1::Verdict& verdict : result.verdicts()) {
    hasher.Add(verdict.command_id(), verdict.outcome(), verdict.rewind().used_us(),
               verdict.ammo_left());
    for (const auto& found : verdict.query().found())
      hasher.Add(found.actor_id(), found.distance());
  }
  for (const v1::Hit& hit : result.hits()) {
    hasher.Add(hit.command_id(), hit.target_id(), hit.hitbox(), hit.distance(), hit.damage());
  }
  for (const v1::Damage& damage : result.damages()) {
    hasher.Add(damage.source_id(), damage.target_id(), damage.amount(), damage.health_left(),
               damage.fatal());
  }
  for (const v1::CosmeticBatch::Shot& shot : result.cosmetics().shots()) {
    for (const v1::CosmeticBatch::Impact& impact : shot.impacts()) add_point(impact.point());
    for (const v1::Vec3& miss : shot.misses()) add_point(miss);
  }
  for (const v1::CosmeticBatch::Flight& flight : result.cosmetics().flights())
    add_point(flight.position());
  for (const v1::ActorChange& change : result.changes()) {
    for (const auto& attribute : change.attributes()) hasher.Add(attribute.value());
    for (const auto& tag : change.tags()) hasher.Add(tag.tag(), tag.count());
    for (const auto& item : change.items())
      hasher.Add(item.count(), item.rounds(), item.durability());
  }
  return hasher.value();
}

std::string AsField(int field_number, const v1::Frame& frame) {
  using google::protobuf::io::CodedOutputStream;
  constexpr int kLengthDelimited = 2;
  constexpr size_t kRoomForDigest = 9;
  const size_t size = frame.ByteSizeLong();
  const size_t total = 1 + CodedOutputStream::VarintSize64(size) + size;
  std::string bytes;
  bytes.reserve(total + kRoomForDigest);
  bytes.resize(total);
  auto* out = reinterpret_cast<uint8_t*>(bytes.data());
  *out++ = field_number << 3 | kLengthDelimited;
  std::ignore =
      frame.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint64ToArray(size, out));
  return bytes;
}

void AppendDigest(const v1::FrameResult& result, std::string& request) {
  v1::RecordingEntry digest;
  digest.set_result_digest(DigestOf(result));
  std::ignore = digest.AppendToString(&request);
}

}  // namespace hindsight
