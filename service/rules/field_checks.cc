// Checks that hold for every field of a ruleset, so that a field added later has them too.
#include "absl/strings/ascii.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "service/rules/checker.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct NumberRange {
  double low = 0;
  double high = 1e12;
};

// A number is 0 or more unless it is listed, by its field or by its whole message.
NumberRange RangeOf(const FieldDescriptor& field) {
  constexpr NumberRange kSigned{-1e12, 1e12};
  constexpr NumberRange kShare{0, 1};
  constexpr NumberRange kLength{0, kMaxCoordinate};
  static const auto& ranges = *new absl::flat_hash_map<std::string, NumberRange>{
      {"Vec3", {-kMaxCoordinate, kMaxCoordinate}},
      {"Quat", {-1e300, 1e300}},
      {"Point", kSigned},
      {"Recoil", kSigned},
      {"Attribute", kSigned},
      {"Archetype.attributes", kSigned},
      {"Modifier.add", kSigned},
      {"Modifier.override", kSigned},
      {"Projectile.gravity_scale", {-1e3, 1e3}},
      {"Projectile.inherit_velocity", {0, 1e3}},
      {"Projectile.speed", kLength},
      {"Projectile.radius", kLength},
      {"Sphere.radius", kLength},
      {"Capsule.radius", kLength},
      {"Armor.absorb", kShare},
      {"Bounce.friction", kShare},
      {"Bounce.restitution", kShare},
      {"EffectChance.chance", kShare},
      {"Weapon.armor_penetration", kShare},
      {"Exhaustion.until_percent", {0, 100}},
      {"Item.half_angle_degrees", {0, 180}},
      {"Spread.half_angle_degrees", {0, 180}},
      {"Guard.arc_degrees", {0, 360}},
      {"Melee.arc_degrees", {0, 360}},
      {"Parry.arc_degrees", {0, 360}},
      {"Ruleset.units_per_meter", {1e-6, 1e6}},
  };
  const std::string message(field.containing_type()->name());
  auto found = ranges.find(absl::StrCat(message, ".", field.name()));
  if (found == ranges.end()) found = ranges.find(message);
  return found == ranges.end() ? NumberRange{} : found->second;
}

// `index` is -1 for a field that is not repeated.
void CheckValue(const Place& place, const Message& owner, const FieldDescriptor& field, int index,
                const NumberRange& range) {
  const google::protobuf::Reflection& reflection = *owner.GetReflection();
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    CheckFields(place, index < 0 ? reflection.GetMessage(owner, &field)
                                 : reflection.GetRepeatedMessage(owner, &field, index));
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
    const double value = reflection.GetDouble(owner, &field);
    if (value >= range.low && value <= range.high) return;
    place.Report(absl::StrCat(value, " is outside ", range.low, " to ", range.high));
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
    const int value = reflection.GetEnumValue(owner, &field);
    if (field.enum_type()->FindValueByNumber(value) != nullptr) return;
    place.Report(absl::StrCat("this release does not know the value ", value));
  }
}

void CheckMap(const Place& place, const Message& owner, const FieldDescriptor& field) {
  std::vector<std::pair<std::string, const Message*>> entries;
  for (int i = 0; i < owner.GetReflection()->FieldSize(owner, &field); ++i) {
    const Message& entry = owner.GetReflection()->GetRepeatedMessage(owner, &field, i);
    entries.emplace_back(entry.GetReflection()->GetString(entry, field.message_type()->map_key()),
                         &entry);
  }
  std::sort(entries.begin(), entries.end());
  NameTable keys;
  for (const auto& [key, entry] : entries) {
    place.At(key).Require(keys.Add(key) != kNone, "another key differs from this one only in case");
    CheckValue(place.At(key), *entry, *field.message_type()->map_value(), -1, RangeOf(field));
  }
}

}  // namespace

void CheckFields(const Place& place, const Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (const auto& unknown = reflection.GetUnknownFields(message); !unknown.empty()) {
    place.Report(absl::StrCat("unknown field number ", unknown.field(0).number(), " in ",
                              message.GetDescriptor()->name(), "; it may need a newer release"));
  }
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const Place at = place.Field(field->name());
    if (field->is_map()) {
      CheckMap(at, message, *field);
    } else if (!field->is_repeated()) {
      CheckValue(at, message, *field, -1, RangeOf(*field));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        CheckValue(at.At(i), message, *field, i, {});
      }
    }
  }
}

}  // namespace hindsight
