#include <map>
#include <set>

#include "service/engine/rules/checker.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

void CompileStartingValues(const Place& place, const v1::Archetype& given, const Rules& rules,
                           ArchetypeRules& archetype) {
  archetype.attributes.resize(rules.attributes.size());
  for (const auto& [attribute, value] :
       place.Field("attributes")
           .FindWeights(rules.attributes.names, "attribute", given.attributes())) {
    v1::Curve constant;
    constant.add_points()->set_y(value);
    archetype.attributes[attribute] = Curve(constant);
  }
  for (const auto* entry : SortedEntries(given.attributes_by_level())) {
    const Place at = place.Field("attributes_by_level").At(entry->first);
    const Index attribute = at.Find(rules.attributes.names, "attribute", entry->first);
    if (attribute == kNone) continue;
    at.Require(!archetype.attributes[attribute], "it is also in `attributes`");
    archetype.attributes[attribute] = CompileCurve(at, entry->second, /*may_be_negative=*/true);
  }
  const AttributeRules& formula = rules.attributes[kMaxHealth];
  const bool has_own = archetype.attributes[kMaxHealth].has_value();
  place.Require(!given.derived_health() || given.max_health() == 0,
                "give max_health or derived_health, not both");
  place.Require(!has_own || given.derived_health(), "a value for MaxHealth needs derived_health");
  place.Field("derived_health")
      .Require(!given.derived_health() || has_own || formula.base != 0 || formula.per_level != 0 ||
                   !formula.derived_from.empty(),
               "the MaxHealth attribute has no formula");
}

void CompileStartingItems(const Place& place, const v1::Archetype& given, const Rules& rules,
                          ArchetypeRules& archetype) {
  std::map<Index, uint64_t> counts;
  for (const Index item :
       place.Field("loadout").FindAll(rules.items.names, "item", given.loadout())) {
    ++counts[item];
    if (archetype.first_weapon == kNone && rules.items[item].weapon() != nullptr) {
      archetype.first_weapon = item;
    }
  }
  for (const auto* entry : SortedEntries(given.supplies())) {
    const Place at = place.Field("supplies").At(entry->first);
    const Index item = at.Find(rules.items.names, "item", entry->first);
    if (item != kNone) counts[item] += entry->second;
  }
  for (const auto& [item, count] : counts) {
    if (count > rules.items[item].stack_size) {
      place.Report(absl::StrCat("it spawns with ", count, " of ", Quoted(rules.items.names[item]),
                                ", whose stack_size is ", rules.items[item].stack_size));
    }
    archetype.items.emplace_back(item, count);
  }
}

// Without its clip, a move that the archetype starts with would swing a blade that never moves.
void CheckClipsOfMoves(const Place& place, const Rules& rules, const ArchetypeRules& archetype) {
  const RigRules& rig = *archetype.rig;
  if (rig.move_clips.empty()) return;
  std::set<Index> movesets(archetype.movesets.begin(), archetype.movesets.end());
  for (const auto& [item, count] : archetype.items) {
    const WeaponRules* weapon = rules.items[item].weapon();
    if (weapon != nullptr) movesets.insert(weapon->movesets.begin(), weapon->movesets.end());
  }
  for (const Index moveset : movesets) {
    for (const auto* first : SortedEntries(rules.movesets[moveset].first_moves)) {
      for (Index index = first->second; index != kNone; index = rules.moves[index].next) {
        const MoveRules::Clip& clip = rules.moves[index].clip;
        if (clip.name.empty() || rig.move_clips[index].clip != kNone) continue;
        place.Field("rig").Report(absl::StrCat(
            "the moveset ", Quoted(rules.movesets.names[moveset]), " needs the clip ",
            Quoted(clip.name), clip.mask.empty() ? "" : " and the mask " + Quoted(clip.mask),
            ", which this rig cannot play"));
      }
    }
  }
}

BlockRules CompileBlocks(const Place& place, const v1::Archetype& given, const Rules& rules) {
  BlockRules blocks;
  if (!given.has_blocks()) {
    blocks[Passage::kShot].allies = !(given.obstacle() && rules.source.shots_pass_allies());
    return blocks;
  }
  place.Require(given.obstacle(), "only an obstacle has this; set `obstacle: true`");
  blocks[Passage::kShot] = CompileSides(given.blocks().shots());
  blocks[Passage::kLineOfFire] = CompileSides(given.blocks().shots());
  blocks[Passage::kGrenade] = CompileSides(given.blocks().grenades());
  blocks[Passage::kBlast] = CompileSides(given.blocks().blasts());
  blocks[Passage::kSight] = CompileSides(given.blocks().sight());
  return blocks;
}

ArchetypeRules CompileArchetype(const Place& place, const v1::Archetype& given,
                                const Rules& rules) {
  const Index rig = place.Field("rig").FindIfNamed(rules.rigs.names, "rig", given.rig());
  ArchetypeRules archetype{
      .rig = rig == kNone ? std::make_shared<const RigRules>() : rules.rigs[rig],
      .obstacle = given.obstacle(),
      .blocks = CompileBlocks(place.Field("blocks"), given, rules),
      .eye = FromWire(given.eye()),
      .keeps_health = given.max_health() > 0 || given.derived_health(),
      .fixed_max_health = given.max_health(),
      .tags = FindTags(place.Field("tags"), rules, given.tags()),
      .effects = place.Field("effects").FindAll(rules.effects.names, "effect", given.effects()),
      .any_weapon = given.any_weapon(),
      .must_equip = given.must_equip(),
      .movesets =
          place.Field("movesets").FindAll(rules.movesets.names, "moveset", given.movesets())};
  for (const Index index : archetype.effects) {
    const EffectRules& effect = rules.effects[index];
    const auto on_vital = [&](const ModifierRules& modifier) {
      return modifier.attribute != kNone && rules.attributes[modifier.attribute].vital();
    };
    const bool changes_vital = effect.damage != 0 || std::any_of(effect.modifiers.begin(),
                                                                 effect.modifiers.end(), on_vital);
    place.Field("effects").Require(
        !effect.instant() || !changes_vital,
        absl::StrCat(
            Quoted(rules.effects.names[index]),
            " changes a vital before it is filled; give its starting value in `attributes`"));
  }
  if (rig != kNone || given.rig().empty()) {
    archetype.eye_bone =
        place.Field("eye_bone").FindIfNamed(archetype.rig->bones, "bone", given.eye_bone());
  }
  if (!given.has_eye() && given.eye_bone().empty()) {
    archetype.eye_bone = archetype.rig->eye_bone;
    archetype.eye = archetype.rig->eye;
  }
  archetype.forward = archetype.rig->forward;
  if (given.has_forward()) {
    const std::optional<Vec3> forward = UnitVector(FromWire(given.forward()));
    place.Field("forward").Require(forward.has_value(), "must not be zero");
    archetype.forward = forward.value_or(archetype.forward);
  }
  CompileStartingValues(place, given, rules, archetype);
  CompileStartingItems(place, given, rules, archetype);
  CheckClipsOfMoves(place, rules, archetype);
  return archetype;
}

}  // namespace

void CompileActors(const Place& root, Rules& rules) {
  DefineAll(root.Field("archetypes"), rules.source.archetypes(), rules.archetypes,
            [&](const Place& place, const v1::Archetype& given) {
              return CompileArchetype(place, given, rules);
            });
}

}  // namespace hindsight
