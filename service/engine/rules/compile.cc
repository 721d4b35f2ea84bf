#include "service/engine/rules/checker.h"
#include "service/engine/rules/rules.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

constexpr double kDefaultMaxRewindMs = 250;
constexpr double kDefaultMaxInterpDelayMs = 150;
constexpr double kDefaultTimeToleranceMs = 50;
constexpr double kDefaultMaxPoseGapMs = 100;

FairnessRules CompileFairness(const v1::Fairness& given, double units_per_meter) {
  return {
      .max_rewind_us =
          Microseconds(given.has_max_rewind_ms() ? given.max_rewind_ms() : kDefaultMaxRewindMs),
      .max_interp_delay_us = given.has_max_rewind_ms() ? 0 : Microseconds(kDefaultMaxInterpDelayMs),
      .tolerance_us = Microseconds(given.has_time_tolerance_ms() ? given.time_tolerance_ms()
                                                                 : kDefaultTimeToleranceMs),
      .late_policy = given.late_policy(),
      .max_pose_gap_us = Microseconds(given.has_max_pose_gap_ms() ? given.max_pose_gap_ms()
                                                                  : kDefaultMaxPoseGapMs),
      .max_origin_error = given.has_max_origin_error() ? given.max_origin_error() : units_per_meter,
      .trade_window_us = Microseconds(given.trade_window_ms()),
      .defense_counts_now = given.defense_time() == v1::Fairness::DEFENSE_TIME_NOW};
}

void CompileWorld(const Place& root, Rules& rules) {
  const v1::Ruleset& source = rules.source;
  if (source.format_version() > kRulesetFormatVersion) {
    root.Field("format_version")
        .Report(absl::StrCat("this release reads formats up to ", kRulesetFormatVersion));
  }
  if (source.has_units_per_meter()) rules.units_per_meter = source.units_per_meter();
  const std::optional<Vec3> up =
      UnitVector(source.has_up() ? FromWire(source.up()) : -FromWire(source.gravity()));
  root.Field("up").Require(up || !source.has_up(), "must not be zero");
  const auto rig = std::ranges::find_if(source.rigs(), &v1::Rig::has_up);
  if (rig != source.rigs().end()) rules.up = UnitVector(FromWire(rig->up())).value_or(rules.up);
  rules.up = up.value_or(rules.up);
  rules.fairness = CompileFairness(source.fairness(), rules.units_per_meter);
  for (int i = 0; i < source.tags_size(); ++i) {
    if (rules.tags.Declare(source.tags(i))) continue;
    root.Field("tags").At(i).Report(absl::StrCat(
        Quoted(source.tags(i)), " is not a tag: write names joined by dots, in at most 256 bytes"));
  }
}

}  // namespace

std::shared_ptr<const Rules> CompileRules(const v1::Ruleset& ruleset,
                                          std::vector<RuleProblem>& problems,
                                          CharacterFinder find_character) {
  const size_t earlier_problems = problems.size();
  const Place root(problems);
  auto rules = std::make_shared<Rules>();
  rules->source = ruleset;
  CheckFields(root, ruleset);
  CompileWorld(root, *rules);

  DeclareItems(root, *rules);
  DeclareAll(root.Field("rigs"), ruleset.rigs(), rules->rigs);
  DeclareAll(root.Field("archetypes"), ruleset.archetypes(), rules->archetypes);
  DeclareAll(root.Field("surfaces"), ruleset.surfaces(), rules->surfaces);
  DeclareAll(root.Field("pools"), ruleset.pools(), rules->pools);
  DeclareAll(root.Field("effects"), ruleset.effects(), rules->effects);
  DeclareAll(root.Field("damage_types"), ruleset.damage_types(), rules->damage_types);
  DeclareAll(root.Field("actions"), ruleset.actions(), rules->actions);
  DeclareAll(root.Field("movesets"), ruleset.movesets(), rules->movesets);
  DeclareAll(root.Field("areas"), ruleset.areas(), rules->areas);

  CompileAttributes(root, *rules);
  CompileEffects(root, *rules);
  CompileItems(root, *rules);
  CompileAreas(root, *rules);
  CompileActions(root, *rules);
  FindCharacters(root, find_character, *rules);
  CompileRigs(root, *rules);
  CompileActors(root, *rules);
  ListSourceAttributes(*rules);
  return problems.size() == earlier_problems ? rules : nullptr;
}

absl::StatusOr<std::shared_ptr<const Rules>> CompileRules(const v1::Ruleset& ruleset,
                                                          CharacterFinder find_character) {
  std::vector<RuleProblem> problems;
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
  const auto find = [&](const v1::PinnedCharacter& wanted) {
    auto character = find_character(wanted);
    if (!character.ok()) code = character.status().code();
    return character;
  };
  if (auto rules = CompileRules(ruleset, problems, find)) return rules;
  // A status travels in gRPC's trailers, which clients cap at a few kilobytes.
  constexpr size_t kLongestMessage = 1500;
  std::string message = "bad ruleset:";
  for (size_t i = 0; i < problems.size(); ++i) {
    if (message.size() > kLongestMessage) {
      absl::StrAppend(&message, "\n  and ", problems.size() - i, " more");
      break;
    }
    absl::StrAppend(&message, "\n  ", problems[i].path, problems[i].path.empty() ? "" : ": ",
                    problems[i].message);
  }
  return absl::Status(code, message);
}

v1::Ruleset SelfContained(const Rules& rules) {
  v1::Ruleset ruleset = rules.source;
  for (Index i = 0; i < rules.characters.size(); ++i) {
    ruleset.mutable_characters(i)->set_packed(rules.characters[i]->character->packed());
  }
  return ruleset;
}

}  // namespace hindsight
