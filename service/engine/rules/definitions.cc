#include "service/engine/rules/definitions.h"

#include "google/protobuf/descriptor.h"

namespace hindsight {
namespace {

constexpr size_t kLongestAncestry = 32;

// Clears the fields of `base` that `child` lists in `without`.
template <typename Definition>
void ApplyWithout(const Place& place, const Definition& child, Definition& base) {
  if constexpr (requires { child.without(); }) {
    for (int i = 0; i < child.without_size(); ++i) {
      const auto* field = Definition::GetDescriptor()->FindFieldByName(child.without(i));
      if (field != nullptr) Definition::GetReflection()->ClearField(&base, field);
      place.Field("without").At(i).Require(
          field != nullptr, absl::StrCat(Quoted(child.without(i)), " is not one of its fields"));
    }
  }
}

// Each field that `child` sets replaces the same field of `base`, but maps merge by key.
template <typename Definition>
void Overlay(const Definition& child, Definition& base) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  Definition::GetReflection()->ListFields(child, &fields);
  for (const auto* field : fields) {
    if (!field->is_map()) Definition::GetReflection()->ClearField(&base, field);
  }
  base.MergeFrom(child);
}

// A child may spell a key in another case than its parent did, and must still replace it.
void DropRespelledKeys(const NumberMap& child, NumberMap& base) {
  NameTable keys;
  for (const auto& entry : child) keys.Add(entry.first);
  for (auto entry = base.begin(); entry != base.end();) {
    if (keys.Find(entry->first) == kNone) {
      ++entry;
    } else {
      entry = base.erase(entry);
    }
  }
}

void Extend(const v1::Weapon& child, v1::Weapon& base) {
  Rename(child.id(), base);
  DropRespelledKeys(child.tag_multipliers(), *base.mutable_tag_multipliers());
  DropRespelledKeys(child.source_tag_multipliers(), *base.mutable_source_tag_multipliers());
  DropRespelledKeys(child.target_tag_multipliers(), *base.mutable_target_tag_multipliers());
  Overlay(child, base);
}
void Extend(const v1::Armor& child, v1::Armor& base) { Overlay(child, base); }
void Extend(const v1::Consumable& child, v1::Consumable& base) { Overlay(child, base); }

}  // namespace

void Rename(const std::string& id, v1::Weapon& weapon) {
  if (!weapon.ammo().empty() && absl::EqualsIgnoreCase(weapon.ammo(), weapon.id())) {
    weapon.set_ammo(id);
  }
  weapon.set_id(id);
}

template <typename Definition>
Definitions<Definition>::Definitions(Place place,
                                     const google::protobuf::RepeatedPtrField<Definition>& list)
    : place_(std::move(place)), list_(list) {
  for (int i = 0; i < list.size(); ++i) {
    if (names_.Add(list[i].id()) != kNone) positions_.push_back(i);
  }
}

template <typename Definition>
std::optional<Resolved<Definition>> Definitions<Definition>::Resolve(absl::string_view id) const {
  const Index found = names_.Find(id);
  if (found == kNone) return std::nullopt;
  std::vector<int> ancestry = {positions_[found]};
  while (!list_[ancestry.back()].extends().empty()) {
    const Place at = place_.At(ancestry.back()).Field("extends");
    const Index parent = at.Find(names_, "definition", list_[ancestry.back()].extends());
    if (parent == kNone) return std::nullopt;
    if (ancestry.size() == kLongestAncestry) {
      place_.At(ancestry.front())
          .Field("extends")
          .Report("definitions extend each other in a circle, or more than 32 deep");
      return std::nullopt;
    }
    ancestry.push_back(positions_[parent]);
  }
  Definition merged;
  for (auto i = ancestry.rbegin(); i != ancestry.rend(); ++i) {
    ApplyWithout(place_.At(*i), list_[*i], merged);
    Extend(list_[*i], merged);
  }
  return Resolved<Definition>{std::move(merged), std::move(ancestry)};
}

template class Definitions<v1::Weapon>;
template class Definitions<v1::Armor>;
template class Definitions<v1::Consumable>;

}  // namespace hindsight
