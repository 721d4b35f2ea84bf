#include "service/engine/rules/row_numbers.h"

#include <cmath>

#include "service/engine/rules/compile_contacts.h"
#include "service/engine/rules/definitions.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The position of a map's entry, whose key may be in any case. The map's size if it has none.
int FindEntry(const Message& owner, const FieldDescriptor& map, const std::string& key) {
  const int size = owner.GetReflection()->FieldSize(owner, &map);
  for (int i = 0; i < size; ++i) {
    const Message& entry = owner.GetReflection()->GetRepeatedMessage(owner, &map, i);
    const std::string known =
        entry.GetReflection()->GetString(entry, map.message_type()->map_key());
    if (absl::EqualsIgnoreCase(known, key)) return i;
  }
  return size;
}

// The message that one step leads to, which is made if need be.
absl::StatusOr<Message*> StepInto(Message& owner, const FieldStep& step) {
  const google::protobuf::Reflection& reflection = *owner.GetReflection();
  if (!step.field->is_repeated()) {
    const auto* oneof = step.field->real_containing_oneof();
    const FieldDescriptor* chosen =
        oneof != nullptr ? reflection.GetOneofFieldDescriptor(owner, oneof) : nullptr;
    if (chosen == nullptr || chosen == step.field) {
      return reflection.MutableMessage(&owner, step.field);
    }
    return absl::InvalidArgumentError(
        absl::StrCat("its definition has ", chosen->name(), ", and not ", step.field->name()));
  }
  const int size = reflection.FieldSize(owner, step.field);
  const int index = step.key ? FindEntry(owner, *step.field, *step.key) : step.index.value_or(0);
  if (index > size) {
    return absl::InvalidArgumentError(absl::StrCat("its definition has only ", size, " ",
                                                   step.field->name(), ", which count from 0"));
  }
  Message* item = index < size ? reflection.MutableRepeatedMessage(&owner, step.field, index)
                               : reflection.AddMessage(&owner, step.field);
  if (step.key) {
    item->GetReflection()->SetString(item, item->GetDescriptor()->map_key(), *step.key);
  }
  return item;
}

absl::Status SetNumber(Message& definition, const FieldPath& path, double value) {
  const FieldDescriptor& field = ValueFieldOf(path);
  const bool is_count = field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32;
  if (field.is_repeated() || !(is_count || field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE)) {
    return absl::InvalidArgumentError("this is not a number of the definition");
  }
  if (is_count && !(value >= 0 && value <= UINT32_MAX && value == std::floor(value))) {
    return absl::InvalidArgumentError(absl::StrCat(value, " is not a whole number, 0 or more"));
  }
  Message* owner = &definition;
  for (const FieldStep& step : path) {
    if (step.field == &field) break;
    const absl::StatusOr<Message*> inner = StepInto(*owner, step);
    if (!inner.ok()) return inner.status();
    owner = *inner;
  }
  if (is_count) {
    owner->GetReflection()->SetUInt32(owner, &field, static_cast<uint32_t>(value));
  } else {
    owner->GetReflection()->SetDouble(owner, &field, value);
  }
  return absl::OkStatus();
}

class RowApplier {
 public:
  RowApplier(const Place& place, Message& definition) : place_(place), definition_(definition) {}

  void Apply(const std::string& in_row, absl::string_view in_definition, double value) {
    absl::StatusOr<FieldPath> path = ParseFieldPath(*definition_.GetDescriptor(), in_definition);
    const absl::Status set = path.ok() ? SetNumber(definition_, *path, value) : path.status();
    if (!set.ok()) return place_.Field(in_row).Report(std::string(set.message()));
    place_.Field(in_row).Require(paths_.Add(SpellFieldPath(*path)) != kNone,
                                 "the row gives this number twice");
    applied_.push_back({in_row, *std::move(path), value});
  }

  void ApplyOverrides(const v1::Item& row) {
    auto entries = SortedEntries(row.overrides());
    // So that points[9] is added before points[10].
    std::ranges::stable_sort(entries, {}, [](const auto* entry) { return entry->first.size(); });
    std::vector<std::pair<std::string, FieldPath>> added;
    for (const auto* entry : entries) {
      const auto path = ParseFieldPath(*definition_.GetDescriptor(), entry->first);
      if (path.ok() && IsInNewPoint(*path)) added.emplace_back(entry->first, *path);
    }
    for (const auto* entry : entries) Apply(InRow(entry->first), entry->first, entry->second);
    for (auto& [key, path] : added) {
      const google::protobuf::Descriptor& point = *v1::Curve::Point::descriptor();
      path.back().field = point.field(1 - path.back().field->index());
      place_.Field(InRow(key))
          .Require(paths_.Find(SpellFieldPath(path)) != kNone,
                   "a point that the definition lacks needs both its x and y");
    }
  }

  std::vector<RowNumber> Finish() { return std::move(applied_); }

 private:
  static std::string InRow(const std::string& key) { return absl::StrCat("overrides[", key, "]"); }

  bool IsInNewPoint(const FieldPath& path) const {
    return path.back().field->containing_type() == v1::Curve::Point::descriptor() &&
           !NumberAt(definition_, path);
  }

  const Place& place_;
  Message& definition_;
  NameTable paths_;
  std::vector<RowNumber> applied_;
};

}  // namespace

std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row, v1::Weapon& weapon) {
  Rename(row.id(), weapon);
  RowApplier applier(place, weapon);
  applier.ApplyOverrides(row);
  // A grenade passes through bodies, so the row's damage goes to its blast.
  const bool is_grenade = !MakesDirectHits(weapon) && weapon.has_blast();
  if (row.has_damage()) {
    applier.Apply("damage", is_grenade ? "blast.damage" : "damage", row.damage());
  }
  if (row.has_fire_interval_ms()) {
    applier.Apply("fire_interval_ms", "fire_interval_ms", row.fire_interval_ms());
  }
  if (row.has_magazine()) applier.Apply("magazine", "magazine", row.magazine());
  if (row.has_reload_ms()) applier.Apply("reload_ms", "reload_ms", row.reload_ms());
  if (row.has_pellets()) applier.Apply("pellets", "pellets", row.pellets());
  if (row.has_half_angle_degrees()) {
    applier.Apply("half_angle_degrees", "spread.half_angle_degrees", row.half_angle_degrees());
  }
  if (row.has_range()) {
    place.Field("range").Require(weapon.has_hitscan(), "only a hitscan weapon has a range");
    if (weapon.has_hitscan()) applier.Apply("range", "hitscan.range", row.range());
  }
  for (const auto* entry : SortedEntries(row.tag_multipliers())) {
    applier.Apply(absl::StrCat("tag_multipliers[", entry->first, "]"),
                  "tag_multipliers." + entry->first, entry->second);
  }
  return applier.Finish();
}

std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row, v1::Armor& armor) {
  RowApplier applier(place, armor);
  applier.ApplyOverrides(row);
  if (row.has_durability()) applier.Apply("durability", "durability", row.durability());
  return applier.Finish();
}

std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row,
                                v1::Consumable& consumable) {
  RowApplier applier(place, consumable);
  applier.ApplyOverrides(row);
  return applier.Finish();
}

std::optional<double> NumberAt(const Message& message, const FieldPath& path) {
  const FieldDescriptor& field = ValueFieldOf(path);
  if (field.is_repeated() || !HoldsNumber(field)) return std::nullopt;
  const Message* owner = &message;
  bool is_in_list = false;
  for (const FieldStep& step : path) {
    if (step.field == &field) break;
    const google::protobuf::Reflection& reflection = *owner->GetReflection();
    is_in_list = step.field->is_repeated();
    if (!is_in_list) {
      owner = &reflection.GetMessage(*owner, step.field);
      continue;
    }
    const int index = step.key ? FindEntry(*owner, *step.field, *step.key) : step.index.value_or(0);
    if (index >= reflection.FieldSize(*owner, step.field)) return std::nullopt;
    owner = &reflection.GetRepeatedMessage(*owner, step.field, index);
  }
  // A point of a curve, or an entry of a map, has its numbers even if they are 0.
  const google::protobuf::Reflection& reflection = *owner->GetReflection();
  if (!(is_in_list && field.containing_oneof() == nullptr) &&
      !reflection.HasField(*owner, &field)) {
    return std::nullopt;
  }
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
    return reflection.GetUInt32(*owner, &field);
  }
  return reflection.GetDouble(*owner, &field);
}

}  // namespace hindsight
