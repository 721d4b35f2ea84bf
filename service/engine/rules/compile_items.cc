// Compiles items. A row is an entry of `items`, which names a definition and may replace its
// numbers.
#include "service/engine/rules/checker.h"
#include "service/engine/rules/compile_modifiers.h"
#include "service/engine/rules/compile_scales.h"
#include "service/engine/rules/compile_weapon.h"
#include "service/engine/rules/definitions.h"
#include "service/engine/rules/row_numbers.h"

namespace hindsight {
namespace {

bool HasWeaponNumbers(const v1::Item& row) {
  return row.has_damage() || row.has_fire_interval_ms() || row.has_magazine() ||
         row.has_reload_ms() || row.has_pellets() || row.has_range() ||
         row.has_half_angle_degrees() || !row.tag_multipliers().empty();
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

ConsumableRules CompileConsumable(const Place& place, const v1::Consumable& given,
                                  const Rules& rules) {
  return {place.Field("effect").Find(rules.effects.names, "effect", given.effect()),
          Microseconds(given.cooldown_ms())};
}

// Compiles a definition with a row's numbers in it. A mistake is the row's if it is at one of those
// numbers, or if the definition does not have it without them.
template <typename Definition, typename Compile>
auto CompileWithRow(const Place& at_definition, const Definition& definition, const Place& at_row,
                    const v1::Item& row, const Rules& rules, Compile compile) {
  Definition joined = definition;
  const std::vector<RowNumber> numbers = ApplyRow(at_row, row, joined);
  const auto number_at = [&](const RuleProblem& problem) {
    return std::ranges::find_if(numbers, [&](const RowNumber& number) {
      return SpellFieldPath(number.in_definition) == problem.path;
    });
  };
  std::vector<RuleProblem> problems;
  if (!row.overrides().empty()) CheckFields(Place(problems), joined);
  // The others have been reported where they were written.
  std::erase_if(problems,
                [&](const RuleProblem& problem) { return number_at(problem) == numbers.end(); });
  auto compiled = compile(Place(problems), joined, rules);

  std::vector<RuleProblem> without_row;
  if (!problems.empty()) compile(Place(without_row), definition, rules);
  for (const RuleProblem& problem : problems) {
    if (const auto number = number_at(problem); number != numbers.end()) {
      at_row.Field(number->in_row).Report(problem.message);
      continue;
    }
    const Place& owner = std::ranges::count(without_row, problem) > 0 ? at_definition : at_row;
    (problem.path.empty() ? owner : owner.Field(problem.path)).Report(problem.message);
  }
  return compiled;
}

class ItemCompiler {
 public:
  ItemCompiler(const Place& root, const Rules& rules)
      : rules_(rules),
        weapons_(root.Field("weapons"), rules.source.weapons()),
        armors_(root.Field("armors"), rules.source.armors()),
        consumables_(root.Field("consumables"), rules.source.consumables()) {}

  ItemRules Compile(const Place& place, const v1::Item& row) const {
    ItemRules item{
        .stack_size = std::max(row.stack_size(), 1U),
        .modifiers = CompileModifiers(place.Field("modifiers"), row.modifiers(), rules_,
                                      /*is_continuous=*/true),
        .granted_tags = FindTags(place.Field("granted_tags"), rules_, row.granted_tags()),
        .while_equipped = row.while_equipped(),
        .fills_room = row.fills_room()};
    const std::string& id = DefinitionIdOf(row);
    const auto define = [&](const auto& definitions, auto compile) {
      if (const auto resolved = definitions.Resolve(id)) {
        item.definition = CompileWithRow(definitions.place().At(resolved->ancestry.front()),
                                         resolved->definition, place, row, rules_, compile);
      }
      return definitions.Has(id);
    };
    const bool is_weapon = define(weapons_, CompileWeapon);
    const bool is_armor = define(armors_, CompileArmor);
    const bool is_consumable = define(consumables_, CompileConsumable);
    // Called only to report tags that are not declared.
    FindTags(place.Field("tags"), rules_, row.tags());
    if (!(is_weapon || is_armor || is_consumable) &&
        (!row.definition().empty() || HasWeaponNumbers(row) || row.has_durability() ||
         !row.overrides().empty())) {
      place.Report(
          absl::StrCat("no weapon, armour or consumable has the id ", Quoted(id), Suggestion(id)));
      return item;
    }
    place.Require(is_weapon || !HasWeaponNumbers(row), "only a weapon has these numbers");
    place.Field("durability").Require(is_armor || !row.has_durability(), "only armour has this");
    place.Field("while_equipped")
        .Require(is_weapon || !row.while_equipped(), "only a weapon can be equipped");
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

// A group of one shares nothing, and is most likely misspelt.
void CheckRefireGroups(const Place& place, const Rules& rules) {
  std::vector<int> members(rules.refire_groups.size());
  for (const ItemRules& item : rules.items.rows) {
    const Index group = item.weapon() != nullptr ? item.weapon()->refire_group : kNone;
    if (group != kNone) ++members[group];
  }
  for (int i = 0; i < rules.source.weapons_size(); ++i) {
    const std::string& name = rules.source.weapons(i).refire_group();
    if (name.empty() || members[rules.refire_groups.Find(name)] != 1) continue;
    place.At(i).Field("refire_group").Report(absl::StrCat("no other weapon is in ", Quoted(name)));
  }
}

}  // namespace

void DeclareItems(const Place& root, Rules& rules) {
  DeclareAll(root.Field("weapons"), rules.source.weapons(), rules.items);
  DeclareAll(root.Field("armors"), rules.source.armors(), rules.items);
  DeclareAll(root.Field("consumables"), rules.source.consumables(), rules.items);
  for (const v1::Weapon& weapon : rules.source.weapons()) {
    if (!weapon.refire_group().empty()) rules.refire_groups.Add(weapon.refire_group());
  }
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

  WeaponScalingRules scaling;
  CompileWeaponScaling(root.Field("weapon_scaling"), rules.source.weapon_scaling(), rules, scaling);
  rules.weapon_scaling = std::move(scaling);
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
  rules.items_change_holders = std::ranges::any_of(rules.items.rows, &ItemRules::changes_holder);
  CheckRefireGroups(root.Field("weapons"), rules);
}

}  // namespace hindsight
