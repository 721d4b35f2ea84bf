#include "service/engine/rules/inert_settings.h"

#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "service/engine/rules/compile_contacts.h"
#include "service/engine/rules/definitions.h"
#include "service/engine/rules/row_numbers.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// One that an item has.
struct Setting {
  // A path in its definition.
  std::string path;
  // Why it does nothing. Empty if it does something.
  std::string reason;
};

class SettingList {
 public:
  // The first reason that holds is given.
  void Add(bool is_set, std::string path,
           std::initializer_list<std::pair<bool, absl::string_view>> reasons) {
    if (!is_set) return;
    const auto* reason =
        std::ranges::find_if(reasons, [](const auto& entry) { return entry.first; });
    settings_.push_back(
        {std::move(path), reason != reasons.end() ? std::string(reason->second) : ""});
  }
  const std::vector<Setting>& all() const { return settings_; }

 private:
  std::vector<Setting> settings_;
};

// A ruleset with no hitboxes at all is a part, or a sheet on trial.
bool NoHitboxHas(const Rules& rules, const std::string& tag_name) {
  const Index tag = rules.tags.names().Find(tag_name);
  bool has_hitboxes = false;
  for (const auto& rig : rules.rigs.rows) {
    for (const HitboxRules& hitbox : rig->hitboxes) {
      if (rules.tags.AnyIsA(hitbox.tags, tag)) return false;
      has_hitboxes = true;
    }
  }
  return has_hitboxes;
}

void AddScaling(const v1::Weapon& weapon, SettingList& list) {
  const v1::WeaponScaling& scaling = weapon.scaling();
  const bool can_be_held =
      !weapon.held_action().empty() || weapon.fire_mode() != v1::Weapon::FIRE_MODE_SINGLE;
  const auto add = [&](const auto& scales, const char* number, bool has_number) {
    for (int i = 0; i < scales.size(); ++i) {
      list.Add(true, absl::StrCat("scaling.", number, "[", i, "]"),
               {{!has_number, "the number that it scales is 0"},
                {scales[i].by() == v1::Scale::MEASURE_TIME_HELD && !can_be_held,
                 "a SINGLE weapon is held only by its held_action, and this has none"}});
    }
  };
  add(scaling.damage(), "damage", true);
  add(scaling.critical_chance(), "critical_chance", true);
  add(scaling.fire_interval(), "fire_interval",
      weapon.fire_interval_ms() > 0 || weapon.burst_delay_ms() > 0);
  add(scaling.magazine(), "magazine", weapon.magazine() > 0);
  add(scaling.reload(), "reload", weapon.reload_ms() > 0);
  add(scaling.speed(), "speed", weapon.projectile().speed() > 0);
  add(scaling.spread(), "spread",
      weapon.spread().half_angle_degrees() > 0 || weapon.spread().bloom_degrees() > 0);
}

SettingList SettingsOf(const v1::Weapon& weapon, const Rules& rules) {
  const std::pair bounces{!MakesDirectHits(weapon),
                          "a projectile that bounces makes no direct hit; use blast.damage, or "
                          "contacts: {enemy: STOP}"};
  const bool has_damage =
      weapon.damage() > 0 || std::ranges::any_of(weapon.outcomes(), &v1::HitOutcome::has_damage);
  const std::pair is_indirect{
      bounces.first || !has_damage,
      "it scales only the damage of a direct hit, and this weapon has none; for a blast, "
      "use blast.falloff or scaling.damage"};
  const v1::Spread& spread = weapon.spread();
  SettingList list;
  list.Add(weapon.damage() > 0, "damage", {bounces});
  list.Add(weapon.has_falloff(), "falloff", {is_indirect});
  for (const auto* entry : SortedEntries(weapon.tag_multipliers())) {
    list.Add(entry->second != 1, "tag_multipliers." + entry->first,
             {is_indirect, {NoHitboxHas(rules, entry->first), "no hitbox has this tag"}});
  }
  list.Add(weapon.knockback() > 0, "knockback",
           {{bounces.first, "a projectile that bounces makes no direct hit; use blast.knockback"},
            {!has_damage,
             "a hit with no damage gives no Damage to carry the push; only its Hit has it"}});
  list.Add(weapon.has_blast(), "blast",
           {{weapon.blast().damage() == 0 && weapon.blast().knockback() == 0 &&
                 weapon.on_hit().empty() && weapon.outcomes().empty() && !bounces.first,
             "it has no damage, knockback or on_hit"}});
  list.Add(weapon.projectile().gravity_scale() != 0, "projectile.gravity_scale",
           {{FromWire(rules.source.gravity()) == Vec3{}, "the ruleset has no gravity"}});
  list.Add(weapon.penetration() > 0, "penetration",
           {{std::ranges::all_of(rules.surfaces.rows, &SurfaceRules::is_free),
             "the ruleset lists no surfaces to spend it on"}});
  list.Add(weapon.armor_penetration() > 0, "armor_penetration",
           {{rules.source.armors().empty(), "the ruleset has no armors"}});
  list.Add(weapon.reload_ms() > 0, "reload_ms",
           {{weapon.magazine() == 0, "the weapon has no magazine"}});
  list.Add(spread.max_bloom_degrees() > 0, "spread.max_bloom_degrees",
           {{spread.bloom_degrees() == 0, "the weapon has no bloom_degrees"}});
  AddScaling(weapon, list);
  return list;
}

SettingList SettingsOf(const v1::Armor& armor, const Rules& rules) {
  SettingList list;
  for (int i = 0; i < armor.covers_size(); ++i) {
    list.Add(true, absl::StrCat("covers[", i, "]"),
             {{NoHitboxHas(rules, armor.covers(i)), "no hitbox has this tag"}});
  }
  return list;
}

SettingList SettingsOf(const v1::Consumable& /*consumable*/, const Rules& /*rules*/) { return {}; }

// Whether a definition gives the path itself, and does not inherit it.
bool Gives(const google::protobuf::Message& definition, const FieldPath& path) {
  const FieldStep& first = path.front();
  if (first.key) return NumberAt(definition, path).has_value();
  const google::protobuf::Reflection& reflection = *definition.GetReflection();
  return first.field->is_repeated() ? reflection.FieldSize(definition, first.field) > 0
                                    : reflection.HasField(definition, first.field);
}

class InertFinder {
 public:
  explicit InertFinder(const Rules& rules) : rules_(rules) {}

  template <typename Definition>
  void Search(const char* list_name, const google::protobuf::RepeatedPtrField<Definition>& list) {
    const Definitions<Definition> definitions(Place(no_problems_), list);
    NameTable with_rows;
    for (int i = 0; i < rules_.source.items_size(); ++i) {
      const v1::Item& row = rules_.source.items(i);
      with_rows.Add(row.id());
      if (const auto resolved = definitions.Resolve(DefinitionIdOf(row))) {
        SearchItem(list_name, list, *resolved, row, absl::StrCat("items[", i, "]."));
      }
    }
    for (const Definition& definition : list) {
      const auto resolved = definitions.Resolve(definition.id());
      if (resolved && with_rows.Find(definition.id()) == kNone) {
        SearchItem(list_name, list, *resolved, {}, "");
      }
    }
  }

  std::vector<RuleProblem> Finish() {
    std::erase_if(found_, [&](const RuleProblem& setting) { return !is_inert_.at(setting.path); });
    found_.insert(found_.end(), replaced_.begin(), replaced_.end());
    return std::move(found_);
  }

 private:
  template <typename Definition>
  void SearchItem(const char* list_name, const google::protobuf::RepeatedPtrField<Definition>& list,
                  const Resolved<Definition>& resolved, const v1::Item& row,
                  const std::string& row_path) {
    const auto in_list = [&](int position, const FieldPath& path) {
      return absl::StrCat(list_name, "[", position, "].", SpellFieldPath(path));
    };
    Definition joined = resolved.definition;
    const std::vector<RowNumber> numbers = ApplyRow(Place(no_problems_), row, joined);
    const int own = resolved.ancestry.front();
    for (const RowNumber& number : numbers) {
      const std::optional<double> written = NumberAt(list[own], number.in_definition);
      if (!written || *written == number.value ||
          !absl::EqualsIgnoreCase(list[own].id(), row.id())) {
        continue;
      }
      replaced_.push_back(
          {row_path + number.in_row,
           absl::StrCat(number.value, " replaces the ", *written, " of ",
                        in_list(own, number.in_definition), "; keep it in one place")});
    }
    const SettingList settings = SettingsOf(joined, rules_);
    for (const Setting& setting : settings.all()) {
      const FieldPath path = ParseFieldPath(*Definition::descriptor(), setting.path).value();
      const auto number = std::ranges::find_if(numbers, [&](const RowNumber& given) {
        return absl::EqualsIgnoreCase(SpellFieldPath(given.in_definition), SpellFieldPath(path));
      });
      const auto giver = std::ranges::find_if(
          resolved.ancestry, [&](int position) { return Gives(list[position], path); });
      const std::string place = number != numbers.end()            ? row_path + number->in_row
                                : giver != resolved.ancestry.end() ? in_list(*giver, path)
                                                                   : row_path + setting.path;
      Note(place, setting.reason.empty() ? "" : "does nothing: " + setting.reason);
    }
  }

  // An empty message says that the setting does something.
  void Note(const std::string& path, const std::string& message) {
    const auto [entry, is_new] = is_inert_.try_emplace(path, !message.empty());
    if (is_new) found_.push_back({path, message});
    if (message.empty()) entry->second = false;
  }

  const Rules& rules_;
  // The rules have compiled, so nothing is added to it.
  std::vector<RuleProblem> no_problems_;
  std::vector<RuleProblem> found_;
  // By path.
  std::map<std::string, bool> is_inert_;
  // Numbers of definitions that their own rows replace.
  std::vector<RuleProblem> replaced_;
};

}  // namespace

std::vector<RuleProblem> FindInertSettings(const Rules& rules) {
  InertFinder finder(rules);
  finder.Search("weapons", rules.source.weapons());
  finder.Search("armors", rules.source.armors());
  finder.Search("consumables", rules.source.consumables());
  return finder.Finish();
}

}  // namespace hindsight
