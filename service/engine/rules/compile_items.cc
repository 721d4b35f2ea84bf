// Compiles items. A definition is a weapon, armour or consumable, and may extend another. A row is
// an entry of `items`, which names a definition and may override its numbers.
#include "google/protobuf/descriptor.h"
#include "service/engine/rules/checker.h"
#include "service/engine/rules/compile_weapon.h"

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

// A grenade is its own ammunition. So is a variant of it: throwing a `sticky_grenade` spends a
// `sticky_grenade`.
void Rename(const std::string& id, v1::Weapon& weapon) {
  if (!weapon.ammo().empty() && absl::EqualsIgnoreCase(weapon.ammo(), weapon.id())) {
    weapon.set_ammo(id);
  }
  weapon.set_id(id);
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

// One of the three lists of definitions.
template <typename Definition>
class Definitions {
 public:
  Definitions(Place place, const google::protobuf::RepeatedPtrField<Definition>& list)
      : place_(std::move(place)), list_(list) {
    for (int i = 0; i < list.size(); ++i) {
      if (names_.Add(list[i].id()) != kNone) positions_.push_back(i);
    }
  }

  // Returns whether `id` is in this list. If so, calls use(place, definition) with the inherited
  // fields filled in, unless its chain of `extends` is broken, which is reported instead.
  template <typename Use>
  bool Resolve(absl::string_view id, Use use) const {
    const Index found = names_.Find(id);
    if (found == kNone) return false;
    std::vector<int> ancestry = {positions_[found]};
    while (!list_[ancestry.back()].extends().empty()) {
      const Place at = place_.At(ancestry.back()).Field("extends");
      const Index parent = at.Find(names_, "definition", list_[ancestry.back()].extends());
      if (parent == kNone) return true;
      if (ancestry.size() == kLongestAncestry) {
        place_.At(ancestry.front())
            .Field("extends")
            .Report("definitions extend each other in a circle, or more than 32 deep");
        return true;
      }
      ancestry.push_back(positions_[parent]);
    }
    Definition merged;
    for (auto i = ancestry.rbegin(); i != ancestry.rend(); ++i) {
      ApplyWithout(place_.At(*i), list_[*i], merged);
      Extend(list_[*i], merged);
    }
    use(place_.At(ancestry.front()), merged);
    return true;
  }

 private:
  Place place_;
  const google::protobuf::RepeatedPtrField<Definition>& list_;
  NameTable names_;
  std::vector<int> positions_;
};

bool HasWeaponNumbers(const v1::Item& row) {
  return row.has_damage() || row.has_fire_interval_ms() || row.has_magazine() ||
         row.has_reload_ms() || row.has_pellets() || row.has_range() ||
         row.has_half_angle_degrees() || !row.tag_multipliers().empty();
}

void ApplyRow(const Place& place, const v1::Item& row, const Rules& rules, v1::Weapon& weapon) {
  // A bouncing projectile passes through bodies, so the row's damage goes to its blast.
  if (row.has_damage() && weapon.projectile().has_bounce() && weapon.has_blast()) {
    weapon.mutable_blast()->set_damage(row.damage());
  } else if (row.has_damage()) {
    weapon.set_damage(row.damage());
  }
  if (row.has_fire_interval_ms()) weapon.set_fire_interval_ms(row.fire_interval_ms());
  if (row.has_magazine()) weapon.set_magazine(row.magazine());
  if (row.has_reload_ms()) weapon.set_reload_ms(row.reload_ms());
  if (row.has_pellets()) weapon.set_pellets(row.pellets());
  if (row.has_half_angle_degrees()) {
    weapon.mutable_spread()->set_half_angle_degrees(row.half_angle_degrees());
  }
  if (row.has_range()) {
    place.Field("range").Require(weapon.has_hitscan(), "only a hitscan weapon has a range");
    if (weapon.has_hitscan()) weapon.mutable_hitscan()->set_range(row.range());
  }
  DropRespelledKeys(row.tag_multipliers(), *weapon.mutable_tag_multipliers());
  for (const auto& [tag, value] :
       FindTagWeights(place.Field("tag_multipliers"), rules, row.tag_multipliers())) {
    (*weapon.mutable_tag_multipliers())[rules.tags.names()[tag]] = value;
  }
}

ArmorRules CompileArmor(const Place& place, const v1::Armor& given, const Rules& rules) {
  ArmorRules armor{.covers = FindTags(place.Field("covers"), rules, given.covers()),
                   .covers_zoneless = given.covers_zoneless() || given.covers().empty(),
                   .absorb = given.absorb(),
                   .absorb_rounding = given.absorb_rounding(),
                   .wear = given.has_wear() ? given.wear() : 1,
                   .wear_rounding = given.wear_rounding(),
                   .durability = given.durability(),
                   .vital = FindVital(place.Field("vital"), rules, given.vital()),
                   .layer = rules.items.names.Find(given.id())};
  place.Require(given.has_absorb(), "armour needs `absorb`, the share that it takes");
  place.Require(armor.wear == 0 || armor.durability > 0 || !given.vital().empty(),
                "armour that wears needs a durability or a vital");
  place.Field("vital").Require(armor.vital != kHealth, "armour cannot draw on Health");
  return armor;
}

class ItemCompiler {
 public:
  ItemCompiler(const Place& root, const Rules& rules)
      : rules_(rules),
        weapons_(root.Field("weapons"), rules.source.weapons()),
        armors_(root.Field("armors"), rules.source.armors()),
        consumables_(root.Field("consumables"), rules.source.consumables()) {}

  ItemRules Compile(const Place& place, const v1::Item& row) const {
    ItemRules item{.stack_size = std::max(row.stack_size(), 1U)};
    const std::string& id = row.definition().empty() ? row.id() : row.definition();
    const bool is_weapon = weapons_.Resolve(id, [&](const Place& at, v1::Weapon& weapon) {
      Rename(row.id(), weapon);
      ApplyRow(place, row, rules_, weapon);
      item.definition = CompileWeapon(at, weapon, rules_);
    });
    const bool is_armor = armors_.Resolve(id, [&](const Place& at, v1::Armor& armor) {
      if (row.has_durability()) armor.set_durability(row.durability());
      item.definition = CompileArmor(at, armor, rules_);
    });
    const bool is_consumable =
        consumables_.Resolve(id, [&](const Place& at, v1::Consumable& given) {
          item.definition = ConsumableRules{
              at.Field("effect").Find(rules_.effects.names, "effect", given.effect()),
              Microseconds(given.cooldown_ms())};
        });
    // Called only to report tags that are not declared.
    FindTags(place.Field("tags"), rules_, row.tags());
    if (!(is_weapon || is_armor || is_consumable) &&
        (!row.definition().empty() || HasWeaponNumbers(row) || row.has_durability())) {
      place.Report(
          absl::StrCat("no weapon, armour or consumable has the id ", Quoted(id), Suggestion(id)));
      return item;
    }
    place.Require(is_weapon || !HasWeaponNumbers(row), "only a weapon has these numbers");
    place.Field("durability").Require(is_armor || !row.has_durability(), "only armour has this");
    // A stack shares one state, but each armour has its own wear and each magazine its own rounds.
    const bool has_own_state =
        is_armor || (item.weapon() != nullptr && item.weapon()->magazine > 0);
    place.Field("stack_size")
        .Require(item.stack_size == 1 || !has_own_state,
                 "armour and weapons with a magazine do not stack");
    return item;
  }

 private:
  std::string Suggestion(const std::string& id) const {
    std::vector<std::string> ids;
    for (const v1::Weapon& weapon : rules_.source.weapons()) ids.push_back(weapon.id());
    for (const v1::Armor& armor : rules_.source.armors()) ids.push_back(armor.id());
    return DidYouMean(id, ids);
  }

  const Rules& rules_;
  Definitions<v1::Weapon> weapons_;
  Definitions<v1::Armor> armors_;
  Definitions<v1::Consumable> consumables_;
};

}  // namespace

void DeclareItems(const Place& root, Rules& rules) {
  DeclareAll(root.Field("weapons"), rules.source.weapons(), rules.items);
  DeclareAll(root.Field("armors"), rules.source.armors(), rules.items);
  DeclareAll(root.Field("consumables"), rules.source.consumables(), rules.items);
  NameTable rows;
  for (int i = 0; i < rules.source.items_size(); ++i) {
    const v1::Item& row = rules.source.items(i);
    const Place id = root.Field("items").At(i).Field("id");
    if (!id.Declare(rows, row.id())) continue;
    const bool is_new = rules.items.names.Add(row.id()) != kNone;
    id.Require(
        is_new || row.definition().empty() || absl::EqualsIgnoreCase(row.definition(), row.id()),
        "a definition has this id, so the row cannot name another");
  }
  rules.items.rows.resize(rules.items.size());
}

void CompileItems(const Place& root, Rules& rules) {
  DefineAll(root.Field("surfaces"), rules.source.surfaces(), rules.surfaces,
            [](const Place&, const v1::Surface& given) {
              return SurfaceRules{given.cost(), given.cost_per_length(),
                                  given.has_damage_scale() ? given.damage_scale() : 1};
            });
  rules.has_free_surfaces =
      std::any_of(rules.surfaces.rows.begin(), rules.surfaces.rows.end(),
                  [](const SurfaceRules& surface) { return surface.is_free(); });
  DefineAll(root.Field("pools"), rules.source.pools(), rules.pools,
            [](const Place& place, const v1::Pool& given) {
              place.Field("size").Require(given.size() > 0, "must be at least 1");
              return PoolRules{given.size(), given.max_per_owner()};
            });

  const ItemCompiler compiler(root, rules);
  NameTable with_rows;
  DefineAll(root.Field("items"), rules.source.items(), rules.items,
            [&](const Place& place, const v1::Item& row) {
              with_rows.Add(row.id());
              return compiler.Compile(place, row);
            });
  // A definition with no row is an item too.
  for (Index i = 0; i < rules.items.size(); ++i) {
    if (with_rows.Find(rules.items.names[i]) != kNone) continue;
    v1::Item bare_row;
    bare_row.set_id(rules.items.names[i]);
    rules.items.rows[i] = compiler.Compile(root, bare_row);
  }
}

}  // namespace hindsight
