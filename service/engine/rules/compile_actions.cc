#include "service/engine/rules/checker.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// The duration of a held action's move: longer than any match, and safe to add to a time.
constexpr int64_t kHeldUs = int64_t{1} << 58;

ActionRules CompileAction(const Place& place, const v1::Action& given, const Rules& rules) {
  ActionRules action{
      .tags = FindTags(place.Field("tags"), rules, given.tags()),
      .cost = FindVitalWeights(place.Field("cost"), rules, given.cost()),
      .cooldown_us = Microseconds(given.cooldown_ms()),
      .required_tags = FindTags(place.Field("required_tags"), rules, given.required_tags()),
      .blocking_tags = FindTags(place.Field("blocking_tags"), rules, given.blocking_tags()),
      .granted_tags = FindTags(place.Field("granted_tags"), rules, given.granted_tags()),
      .cancelled_by_tags =
          FindTags(place.Field("cancelled_by_tags"), rules, given.cancelled_by_tags()),
      .held = given.held(),
      .drain_per_second =
          FindVitalWeights(place.Field("drain_per_second"), rules, given.drain_per_second()),
      .channelled = given.channelled(),
      .concurrent = given.concurrent(),
      .needs_grant = given.needs_grant()};
  for (const WeightedIndex& drain : action.drain_per_second) {
    place.Field("drain_per_second")
        .Require(drain.index != kHealth, "Health cannot be drained; use a periodic effect");
  }
  return action;
}

Window CompileWindow(const Place& place, const v1::Window& given, int64_t duration_us,
                     bool may_outlast = false) {
  const Window window{Microseconds(given.from_ms()),
                      given.to_ms() == 0 ? duration_us : Microseconds(given.to_ms())};
  place.Require(!window.empty(), "the window ends before it starts");
  place.Require(may_outlast || window.to_us <= duration_us, "the window outlasts duration_ms");
  return window;
}

void CompileDefenses(const Place& place, const v1::Move& given, const Rules& rules,
                     MoveRules& move) {
  if (given.has_invulnerable()) {
    move.invulnerable =
        CompileWindow(place.Field("invulnerable"), given.invulnerable(), move.duration_us);
  }
  if (given.has_guard()) {
    const v1::Move::Guard& guard = given.guard();
    const Place at = place.Field("guard");
    move.guard = {CompileWindow(at.Field("window"), guard.window(), move.duration_us),
                  CompileArc(guard.arc_degrees()),
                  guard.damage_scale(),
                  FindVital(at.Field("vital"), rules, guard.vital()),
                  guard.cost(),
                  guard.cost_per_damage(),
                  FindEffect(at.Field("break_effect"), rules, guard.break_effect())};
    at.Require(!guard.vital().empty() || (guard.cost() == 0 && guard.cost_per_damage() == 0),
               "a cost needs a vital to pay it");
    at.Field("vital").Require(move.guard.vital != kHealth, "a guard cannot draw on Health");
  }
  if (given.has_parry()) {
    const Place at = place.Field("parry");
    move.parry = {CompileWindow(at.Field("window"), given.parry().window(), move.duration_us),
                  CompileArc(given.parry().arc_degrees()),
                  FindEffect(at.Field("attacker_effect"), rules, given.parry().attacker_effect())};
  }
}

MoveRules::Moment CompileMoment(const Place& place, const v1::Move::Moment& given,
                                const Rules& rules) {
  MoveRules::Moment moment{
      Microseconds(given.at_ms()),
      place.Field("launch").FindIfNamed(rules.items.names, "weapon", given.launch()),
      FindEffect(place.Field("effect"), rules, given.effect()),
      place.Field("event").FindIfNamed(rules.tags.names(), "tag", given.event()),
      given.bone(),
      FromWire(given.offset())};
  place.Require(!given.launch().empty() || !given.effect().empty() || !given.event().empty(),
                "needs a launch, an effect or an event");
  place.Field("bone").Require(given.bone().empty() || given.has_launch(), "only a launch has one");
  place.Field("offset").Require(!given.has_offset() || !given.bone().empty(), "it needs a bone");
  if (moment.weapon != kNone) {
    const WeaponRules* weapon = rules.items[moment.weapon].weapon();
    place.Field("launch").Require(
        weapon != nullptr && !std::holds_alternative<MeleeRules>(weapon->delivery),
        "only a hitscan or projectile weapon can be launched");
  }
  return moment;
}

MoveRules CompileMove(const Place& place, const v1::Move& given, const Rules& rules) {
  MoveRules move{
      .action = place.Field("action").Find(rules.actions.names, "action", given.action()),
      .cue = given.cue(),
      .duration_us = Microseconds(given.duration_ms()),
      .damage_scale = given.has_damage_scale() ? given.damage_scale() : 1,
      .clip = {given.clip(), given.clip_mask(), given.has_clip_rate() ? given.clip_rate() : 1,
               Microseconds(given.clip_fade_ms())}};
  place.Require(!given.clip().empty() || (given.clip_mask().empty() && !given.has_clip_rate() &&
                                          given.clip_fade_ms() == 0),
                "clip_mask, clip_rate and clip_fade_ms need a clip");
  if (move.action != kNone) {
    if (move.cue.empty()) move.cue = rules.actions.names[move.action];
    if (rules.actions[move.action].held) {
      place.Field("duration_ms").Require(move.duration_us == 0, "a held action has no duration");
      move.duration_us = kHeldUs;
    }
  }
  if (given.has_active()) {
    move.active = CompileWindow(place.Field("active"), given.active(), move.duration_us);
  }
  if (given.has_combo()) {
    move.combo = CompileWindow(place.Field("combo"), given.combo(), move.duration_us,
                               /*may_outlast=*/true);
  }
  CompileDefenses(place, given, rules, move);
  int64_t earliest_us = 0;
  for (int i = 0; i < given.moments_size(); ++i) {
    const Place at = place.Field("moments").At(i);
    move.moments.push_back(CompileMoment(at, given.moments(i), rules));
    const int64_t at_us = move.moments.back().at_us;
    at.Require(earliest_us <= at_us && at_us <= move.duration_us,
               "moments must be in order of time, and within duration_ms");
    earliest_us = at_us;
  }
  return move;
}

MovesetRules CompileMoveset(const Place& place, const v1::Moveset& given, Rules& rules) {
  MovesetRules moveset{FindTags(place.Field("stance_tags"), rules, given.stance_tags())};
  absl::flat_hash_map<Index, Index> last_moves;
  for (int i = 0; i < given.moves_size(); ++i) {
    const Place at = place.Field("moves").At(i);
    MoveRules move = CompileMove(at, given.moves(i), rules);
    const auto index = static_cast<Index>(rules.moves.size());
    const bool starts_combo = moveset.first_moves.try_emplace(move.action, index).second;
    if (!starts_combo) {
      MoveRules& before = rules.moves[last_moves[move.action]];
      at.Require(!before.combo.empty() || move.action == kNone,
                 "this step can never be reached: the one before it has no combo window");
      at.Require(move.action == kNone || !rules.actions[move.action].concurrent,
                 "this step can never be reached: a concurrent action has no combo");
      before.next = index;
      move.combo_step = before.combo_step + 1;
    }
    last_moves[move.action] = index;
    rules.moves.push_back(std::move(move));
  }
  return moveset;
}

}  // namespace

void CompileActions(const Place& root, Rules& rules) {
  DefineAll(root.Field("actions"), rules.source.actions(), rules.actions,
            [&](const Place& place, const v1::Action& given) {
              return CompileAction(place, given, rules);
            });
  DefineAll(root.Field("movesets"), rules.source.movesets(), rules.movesets,
            [&](const Place& place, const v1::Moveset& given) {
              return CompileMoveset(place, given, rules);
            });
  for (const ItemRules& item : rules.items.rows) {
    if (item.weapon() == nullptr) continue;
    for (const Index moveset : item.weapon()->movesets) {
      rules.movesets.rows[moveset].is_of_weapon = true;
    }
  }
}

}  // namespace hindsight
