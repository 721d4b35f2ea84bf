#include "service/formats/result_digest.h"

#include <string>

#include "google/protobuf/descriptor.h"
#include "service/base/hash.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// No field has this number.
constexpr int kEndOfMessage = 0;

void AddMessage(const Message& message, Hasher& hasher);

// `index` is ignored unless the field is repeated.
void AddValue(const Message& message, const Reflection& reflection, const FieldDescriptor* field,
              int index, Hasher& hasher) {
  const auto read = [&](auto get_single, auto get_repeated) -> decltype(auto) {
    return field->is_repeated() ? (reflection.*get_repeated)(message, field, index)
                                : (reflection.*get_single)(message, field);
  };
  const auto add_number = [&](auto value) {
    // Protobuf takes -0 to be set, where 0 would not be.
    if (value == 0 && !field->has_presence() && !field->is_repeated()) return;
    hasher.Add(field->number(), value);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return add_number(int{read(&Reflection::GetBool, &Reflection::GetRepeatedBool)});
    case FieldDescriptor::CPPTYPE_ENUM:
      return add_number(read(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue));
    case FieldDescriptor::CPPTYPE_INT32:
      return add_number(read(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64:
      return add_number(read(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return add_number(read(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return add_number(read(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return add_number(read(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return add_number(read(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case FieldDescriptor::CPPTYPE_STRING:
      hasher.Add(field->number(), read(&Reflection::GetString, &Reflection::GetRepeatedString));
      return;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      hasher.Add(field->number());
      return AddMessage(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, index)
                                             : reflection.GetMessage(message, field),
                        hasher);
  }
}

void AddMessage(const Message& message, Hasher& hasher) {
  const Reflection& reflection = *message.GetReflection();
  // Those that are set, by number. So a digest stays the same when the schema gains a field.
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const int count = field->is_repeated() ? reflection.FieldSize(message, field) : 1;
    for (int index = 0; index < count; ++index) AddValue(message, reflection, field, index, hasher);
  }
  hasher.Add(kEndOfMessage);
}

// RecordingEntry.result_digest. Stored recordings fix what it covers, so it never changes.
uint64_t MainDigestOf(const v1::FrameResult& result) {
  Hasher hasher;
  const auto add_point = [&](const v1::Vec3& point) {
    hasher.Add(point.x(), point.y(), point.z());
  };
  hasher.Add(result.frame_index(), result.problems_size());
  for (const v1::Verdict& verdict : result.verdicts()) {
    hasher.Add(verdict.command_id(), verdict.outcome(), verdict.rewind().used_us(),
               verdict.ammo_left());
    for (const auto& found : verdict.query().found()) {
      hasher.Add(found.actor_id(), found.distance());
    }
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
  for (const v1::CosmeticBatch::Flight& flight : result.cosmetics().flights()) {
    add_point(flight.position());
  }
  for (const v1::ActorChange& change : result.changes()) {
    for (const auto& attribute : change.attributes()) hasher.Add(attribute.value());
    for (const auto& tag : change.tags()) hasher.Add(tag.tag(), tag.count());
    for (const auto& item : change.items()) {
      hasher.Add(item.count(), item.rounds(), item.durability());
    }
  }
  return hasher.value();
}

}  // namespace

uint64_t WholeDigestOf(const Message& message) {
  Hasher hasher;
  AddMessage(message, hasher);
  return hasher.value();
}

void SetDigests(const v1::FrameResult& result, v1::RecordingEntry& entry) {
  entry.set_result_digest(MainDigestOf(result));
  entry.set_whole_result_digest(WholeDigestOf(result));
}

bool DigestsAgree(const v1::RecordingEntry& a, const v1::RecordingEntry& b) {
  if (a.result_digest() != b.result_digest()) return false;
  if (!a.has_whole_result_digest() || !b.has_whole_result_digest()) return true;
  return a.whole_result_digest() == b.whole_result_digest();
}

}  // namespace hindsight
