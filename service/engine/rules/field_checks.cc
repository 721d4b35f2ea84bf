// Checks that hold for every field of a ruleset, so that a field added later has them too.
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "hindsight/v1/options.pb.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kNotRepeated = -1;

v1::Bounds BoundsOf(const FieldDescriptor& field) {
  constexpr double kDefaultMax = 1e12;
  if (field.options().HasExtension(v1::bounds)) return field.options().GetExtension(v1::bounds);
  v1::Bounds bounds;
  bounds.set_max(kDefaultMax);
  return bounds;
}

// `index` is a position in a list of messages or enums, or kNotRepeated.
void CheckValue(const Place& place, const Message& owner, const FieldDescriptor& field, int index,
                const v1::Bounds& bounds) {
  const google::protobuf::Reflection& reflection = *owner.GetReflection();
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    const Message& value = index == kNotRepeated
                               ? reflection.GetMessage(owner, &field)
                               : reflection.GetRepeatedMessage(owner, &field, index);
    CheckFields(place, value);
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
    const double value = reflection.GetDouble(owner, &field);
    if (value >= bounds.min() && value <= bounds.max()) return;
    place.Report(absl::StrCat(value, " is outside ", bounds.min(), " to ", bounds.max()));
  } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
    const int value = index == kNotRepeated ? reflection.GetEnumValue(owner, &field)
                                            : reflection.GetRepeatedEnumValue(owner, &field, index);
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
    const bool is_new = keys.Add(key) != kNone;
    place.At(key).Require(is_new, "another key differs from this one only in case");
    CheckValue(place.At(key), *entry, *field.message_type()->map_value(), kNotRepeated,
               BoundsOf(field));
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
      CheckValue(at, message, *field, kNotRepeated, BoundsOf(*field));
    } else if (field->message_type() != nullptr || field->enum_type() != nullptr) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        CheckValue(at.At(i), message, *field, i, {});
      }
    }
  }
}

}  // namespace hindsight
