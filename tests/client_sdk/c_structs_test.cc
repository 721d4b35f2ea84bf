// Each field of the C API's structs against the field of the message that it stands for.
#include <set>

#include "client_sdk/src/c/c_support.h"
#include "tests/support/fixtures.h"

namespace hindsight::sdk {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void ListDeclaredFields(const Descriptor& type, std::set<std::string>& names) {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    names.emplace(field.full_name());
    if (field.message_type() != nullptr) ListDeclaredFields(*field.message_type(), names);
  }
}

void StrikeSetFields(const Message& message, std::set<std::string>& names) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    names.erase(std::string(field->full_name()));
    if (field->message_type() == nullptr) continue;
    StrikeSetFields(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, 0)
                                         : reflection.GetMessage(message, field),
                    names);
  }
}

class CCommands : public testing::Test {
 protected:
  void Add(const hindsight_command& given) {
    ASSERT_EQ(hindsight_add_command(&match_, &given, sizeof given), HINDSIGHT_OK);
  }
  void Ask(const hindsight_query& given) {
    ASSERT_EQ(hindsight_add_query(&match_, &given, sizeof given), HINDSIGHT_OK);
  }
  void Edit(const hindsight_edit& given) {
    ASSERT_EQ(hindsight_add_edit(&match_, &given, sizeof given), HINDSIGHT_OK);
  }
  void Gives(const std::string& yaml) {
    EXPECT_EQ(match_.frame.commands().rbegin()->DebugString(),
              FromYaml<v1::Command>(yaml).DebugString());
  }

  void AddPlayersCommands();
  void AddQueries();
  void AddEdits();

  hindsight_match match_;
};

void CCommands::AddPlayersCommands() {
  const uint32_t ignored[] = {8, 9};
  Add({.id = 1,
       .actor_id = 2,
       .kind = HINDSIGHT_FIRE,
       .flags = HINDSIGHT_HAS_ORIGIN | HINDSIGHT_HAS_DAMAGE_SCALE | HINDSIGHT_TRIGGER_HELD |
                HINDSIGHT_HAS_HALF_ANGLE | HINDSIGHT_HAS_SPEED_SCALE,
       .name = "gun",
       .origin = {1, 2, 3},
       .direction = {4, 5, 6},
       .damage_scale = 2,
       .half_angle_degrees = 3,
       .speed_scale = 4,
       .ignore_actors = ignored,
       .ignore_count = 2,
       .target_id = 5});
  const hindsight_pellet pellet = {{7, 8, 9}, HINDSIGHT_HAS_BLOCKED_AT, 0};
  ASSERT_EQ(hindsight_add_pellet(&match_, &pellet, sizeof pellet), HINDSIGHT_OK);
  Gives(R"({id: 1, actor_id: 2, fire: {weapon: gun, origin: [1, 2, 3], direction: [4, 5, 6],
            damage_scale: 2, half_angle_degrees: 3, speed_scale: 4, ignore_actors: [8, 9],
            trigger_held: true, target_id: 5, pellets: [{direction: [7, 8, 9], blocked_at: 0}]}})");
  Add({.kind = HINDSIGHT_RELOAD, .name = "gun"});
  Gives("reload: {weapon: gun}");
  Add({.kind = HINDSIGHT_EQUIP, .name = "gun"});
  Gives("equip: {weapon: gun}");
  Add({.kind = HINDSIGHT_USE_ITEM, .name = "potion"});
  Gives("use_item: {item: potion}");
  Add({.kind = HINDSIGHT_ACTIVATE, .name = "roll", .direction = {1, 0, 0}});
  Gives("activate: {action: roll, direction: [1, 0, 0]}");
  Add({.kind = HINDSIGHT_ACTIVATE, .flags = HINDSIGHT_BY_TAG, .name = "Attack", .weapon = "axe"});
  Gives("activate: {tag: Attack, weapon: axe}");
  Add({.kind = HINDSIGHT_STOP, .name = "roll"});
  Gives("stop: {action: roll}");
  Add({.kind = HINDSIGHT_SWEEP,
       .flags = HINDSIGHT_HAS_SWEEP_FROM | HINDSIGHT_HAS_DAMAGE_SCALE,
       .name = "axe",
       .damage_scale = 2,
       .swing_id = 3,
       .sweep_from_us = 4});
  Gives("sweep: {weapon: axe, damage_scale: 2, swing_id: 3, from_us: 4}");
  Add({.kind = HINDSIGHT_EXPLODE,
       .flags = HINDSIGHT_HAS_TEAM,
       .name = "barrel",
       .origin = {1, 2, 3},
       .team = 4});
  Gives("explode: {weapon: barrel, center: [1, 2, 3], team: 4}");
  Add({.kind = HINDSIGHT_DETONATE, .name = "sticky"});
  Gives("control_projectiles: {operation: DETONATE, weapon: sticky}");
  Add({.kind = HINDSIGHT_REMOVE, .projectile_id = 3});
  Gives("control_projectiles: {operation: REMOVE, id: 3}");
  Add({.kind = HINDSIGHT_REDIRECT,
       .flags = HINDSIGHT_HAS_SPEED_SCALE,
       .direction = {1, 2, 3},
       .speed_scale = 4,
       .target_id = 5,
       .take_over = 1});
  Gives(R"(control_projectiles: {operation: REDIRECT, direction: [1, 2, 3], speed_scale: 4,
                                 target_id: 5, take_over: true})");
}

void CCommands::AddQueries() {
  Ask({.kind = HINDSIGHT_QUERY_RAY,
       .flags = HINDSIGHT_HAS_CLIENT_TIME | HINDSIGHT_HAS_LATENCY | HINDSIGHT_HAS_DRAWN_BETWEEN,
       .client_time_us = 1,
       .rtt_us = 2,
       .interp_delay_us = 3,
       .drawn_from_us = 4,
       .drawn_to_us = 5,
       .origin = {1, 2, 3},
       .direction = {4, 5, 6},
       .range = 7});
  Gives(R"({client_time_us: 1, latency: {rtt_us: 2, interp_delay_us: 3},
            drawn_between: {from_us: 4, to_us: 5},
            query: {ray: {origin: [1, 2, 3], direction: [4, 5, 6], range: 7}}})");
  Ask({.kind = HINDSIGHT_QUERY_OVERLAP, .origin = {1, 2, 3}, .range = 4});
  Gives("query: {overlap: {center: [1, 2, 3], radius: 4}}");
  Ask({.kind = HINDSIGHT_QUERY_LINE_OF_SIGHT, .origin = {1, 2, 3}, .to = {4, 5, 6}});
  Gives("query: {line_of_sight: {from: [1, 2, 3], to: [4, 5, 6]}}");
  Ask({.kind = HINDSIGHT_QUERY_NEAREST_HOSTILE, .range = 4, .in_sight = 1});
  Gives("query: {nearest_hostile: {range: 4, in_sight: true}}");
  Ask({.kind = HINDSIGHT_QUERY_HITBOXES, .target_id = 4});
  Gives("query: {hitboxes: {actor_id: 4}}");
}

void CCommands::AddEdits() {
  Edit({.id = 1, .actor_id = 2, .kind = HINDSIGHT_GIVE_ITEM, .name = "gun"});
  Gives("{id: 1, actor_id: 2, give_item: {item: gun}}");
  Edit({.kind = HINDSIGHT_GIVE_ITEM,
        .flags = HINDSIGHT_HAS_ROUNDS | HINDSIGHT_HAS_DURABILITY,
        .name = "gun",
        .count = 2,
        .rounds = 3,
        .durability = 4});
  Gives("give_item: {item: gun, count: 2, rounds: 3, durability: 4}");
  Edit({.kind = HINDSIGHT_TAKE_ITEM, .name = "gun", .other_id = 3, .count = 2});
  Gives("take_item: {item: gun, count: 2, to_actor_id: 3}");
  Edit({.kind = HINDSIGHT_APPLY_EFFECT, .name = "burn", .other_id = 3});
  Gives("apply_effect: {effect: burn, source_id: 3}");
  Edit({.kind = HINDSIGHT_REMOVE_EFFECT, .name = "burn"});
  Gives("remove_effects: {effect: burn}");
  Edit({.kind = HINDSIGHT_REMOVE_EFFECTS_BY_TAG, .name = "Fire"});
  Gives("remove_effects: {tag: Fire}");
  Edit({.kind = HINDSIGHT_ADD_TAG, .name = "Wet"});
  Gives("set_tags: {add: [Wet]}");
  Edit({.kind = HINDSIGHT_REMOVE_TAG, .name = "Wet"});
  Gives("set_tags: {remove: [Wet]}");
  Edit({.kind = HINDSIGHT_SET_ATTRIBUTES, .level = 3});
  ASSERT_EQ(hindsight_add_attribute(&match_, "Vigor", 4), HINDSIGHT_OK);
  Gives("set_attributes: {level: 3, values: {Vigor: 4}}");
  Edit({.kind = HINDSIGHT_HEAL, .name = "Mana", .amount = 5});
  Gives("heal: {vital: Mana, amount: 5}");
  Edit({.kind = HINDSIGHT_DEAL_DAMAGE, .name = "fall", .other_id = 3, .amount = 5});
  Gives("deal_damage: {damage_type: fall, source_id: 3, amount: 5}");
  Edit({.kind = HINDSIGHT_RESET_ROUND});
  Gives("reset_round: {}");
  Edit({.kind = HINDSIGHT_EXPORT_ACTOR});
  Gives("export_actor: {}");
  Edit({.kind = HINDSIGHT_GRANT_ACTION, .name = "dash"});
  Gives("set_actions: {grant: [dash]}");
  Edit({.kind = HINDSIGHT_REVOKE_ACTION, .name = "dash"});
  Gives("set_actions: {revoke: [dash]}");
}

TEST_F(CCommands, ReachEveryFieldOfACommand) {
  AddPlayersCommands();
  AddQueries();
  AddEdits();
  std::set<std::string> unreached;
  ListDeclaredFields(*v1::Command::descriptor(), unreached);
  for (const v1::Command& command : match_.frame.commands()) StrikeSetFields(command, unreached);
  EXPECT_THAT(unreached, testing::IsEmpty());
}

TEST_F(CCommands, AValueWithoutItsFlagOrAnUnknownKindAddsNothing) {
  for (const hindsight_command& bad : {hindsight_command{.kind = HINDSIGHT_FIRE, .speed_scale = 2},
                                       hindsight_command{.kind = HINDSIGHT_FIRE, .ignore_count = 1},
                                       hindsight_command{.kind = HINDSIGHT_EXPLODE, .team = 1}}) {
    EXPECT_EQ(hindsight_add_command(&match_, &bad, sizeof bad), HINDSIGHT_INVALID_ARGUMENT);
  }
  const hindsight_query query = {.kind = 99};
  const hindsight_edit edit = {.kind = HINDSIGHT_GIVE_ITEM, .rounds = 3};
  EXPECT_EQ(hindsight_add_query(&match_, &query, sizeof query), HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_EQ(hindsight_add_edit(&match_, &edit, sizeof edit), HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_EQ(match_.frame.commands_size(), 0);
}

class CResults : public testing::Test {
 protected:
  template <typename Struct>
  Struct Get(int32_t (*get)(hindsight_match*, uint32_t, Struct*, size_t), uint32_t index = 0) {
    Struct found = {};
    EXPECT_EQ(get(&match_, index, &found, sizeof found), HINDSIGHT_OK);
    return found;
  }
  template <typename Struct>
  Struct Get(int32_t (*get)(hindsight_match*, uint32_t, uint32_t, Struct*, size_t),
             uint32_t index = 0) {
    Struct found = {};
    EXPECT_EQ(get(&match_, 0, index, &found, sizeof found), HINDSIGHT_OK);
    return found;
  }
  static std::string Words(const auto&... values) {
    return absl::StrCat(absl::StrCat(values, " ")...);
  }

  hindsight_match match_;
};

TEST_F(CResults, GiveVerdictsWithTheirAnswers) {
  match_.result = FromYaml<v1::FrameResult>(R"(verdicts: [
    {half_angle_degrees: 2, query: {clear: true, life: 3,
      found: [{actor_id: 1, life: 2, hitbox: h, surface: s, point: [3, 0, 0], normal: [0, 4, 0], distance: 5}],
      hitboxes: [{name: n, zone: z, sphere: {center: [1, 0, 0], radius: 2}},
                 {capsule: {a: [2, 0, 0], b: [4, 0, 0], radius: 1}},
                 {box: {center: [1, 0, 0], half_extents: [0, 2, 0], rotation: [0, 0, 1, 0]}}]}},
    {pool_left: 0, taken: {item: gun, rounds: 0}}])");
  const auto verdict = Get(hindsight_get_verdict);
  EXPECT_EQ(Words(verdict.half_angle_degrees, verdict.pool_left, verdict.found_count,
                  verdict.hitbox_count, verdict.hitbox_life, verdict.clear),
            "2 -1 1 3 3 1 ");
  EXPECT_EQ(Get(hindsight_get_verdict, 1).pool_left, 0);
  const auto found = Get(hindsight_get_found);
  EXPECT_EQ(Words(found.actor_id, found.life, found.hitbox, found.surface, found.point.x,
                  found.normal.y, found.distance),
            "1 2 h s 3 4 5 ");
  const auto sphere = Get(hindsight_get_hitbox);
  const auto capsule = Get(hindsight_get_hitbox, 1);
  const auto box = Get(hindsight_get_hitbox, 2);
  EXPECT_EQ(
      Words(sphere.name, sphere.zone, sphere.shape, sphere.center.x, sphere.b.x, sphere.radius),
      "n z 1 1 1 2 ");
  EXPECT_EQ(Words(capsule.shape, capsule.a.x, capsule.center.x, capsule.b.x, capsule.radius),
            "2 2 3 4 1 ");
  EXPECT_EQ(Words(box.shape, box.center.x, box.half_extents.y, box.rotation.z, box.rotation.w),
            "3 1 2 1 0 ");
  hindsight_item taken = Get(hindsight_get_taken, 1);
  EXPECT_EQ(Words(taken.item, taken.count, taken.rounds, taken.durability), "gun 1 0 -1 ");
  EXPECT_EQ(hindsight_get_taken(&match_, 0, &taken, sizeof taken), HINDSIGHT_NOT_FOUND);
}

TEST_F(CResults, GiveChangesFactorsAndWarnings) {
  match_.result = FromYaml<v1::FrameResult>(R"({
    changes: [{actor_id: 1, life: 2, equipped: "", attributes: [{attribute: Health, value: 3}],
               tags: [{tag: Wet, count: 2}, {}], items: [{item: vest, count: 0, durability: 4}, {}, {}],
               effects: [{handle: 5, effect: burn, stacks: 6, ends_us: 7}, {}, {}, {}]}, {}],
    pools: [{pool: rockets, left: 8}], warnings: [{kind: UNITS, detail: big}],
    hits: [{factors: [{name: base, value: 2, damage_after: 3}]}], damages: [{damage_type: fire}]})");
  const auto change = Get(hindsight_get_change);
  EXPECT_EQ(Words(change.actor_id, change.life, change.attribute_count, change.tag_count,
                  change.item_count, change.effect_count),
            "1 2 1 2 3 4 ");
  EXPECT_STREQ(change.equipped, "");
  EXPECT_EQ(Get(hindsight_get_change, 1).equipped, nullptr);
  const auto attribute = Get(hindsight_get_attribute);
  const auto tag = Get(hindsight_get_tag);
  const auto item = Get(hindsight_get_item);
  EXPECT_EQ(Words(attribute.attribute, attribute.value, tag.tag, tag.count, item.item, item.count,
                  item.rounds, item.durability),
            "Health 3 Wet 2 vest 0 -1 4 ");
  const auto effect = Get(hindsight_get_effect);
  EXPECT_EQ(Words(effect.handle, effect.effect, effect.stacks, effect.is_infinite, effect.ends_us),
            "5 burn 6 0 7 ");
  EXPECT_EQ(Get(hindsight_get_effect, 1).is_infinite, 1U);
  const auto pool = Get(hindsight_get_pool);
  const auto warning = Get(hindsight_get_warning);
  EXPECT_EQ(Words(pool.pool, pool.left, warning.kind, warning.detail), "rockets 8 4 big ");
  const auto factor = Get(hindsight_get_factor);
  EXPECT_EQ(Words(Get(hindsight_get_hit).factor_count, factor.name, factor.value,
                  factor.damage_after, Get(hindsight_get_damage).damage_type),
            "1 base 2 3 fire ");
}

TEST_F(CResults, GiveHealingShieldsGrantsAndAreas) {
  match_.result = FromYaml<v1::FrameResult>(R"({
    heals: [{command_id: 1, source_id: 2, target_id: 3, target_life: 4, weapon: w, vital: v, amount: 5}],
    damages: [{shielded: 6}], changes: [{actions: [{action: dash, granted: true}, {}]}],
    cosmetics: {flights: [{drag: 7, hitbox: h}],
                areas: [{area_id: 1, owner_id: 2, ended: true, cue: c, time_us: 3, ends_us: 4,
                         center: [5, 0, 0], radius: 6}]}})");
  const auto healing = Get(hindsight_get_healing);
  EXPECT_EQ(
      Words(healing.command_id, healing.source_id, healing.target_id, healing.target_life,
            healing.weapon, healing.vital, healing.amount, Get(hindsight_get_damage).shielded),
      "1 2 3 4 w v 5 6 ");
  const auto grant = Get(hindsight_get_grant);
  const auto flight = Get(hindsight_get_flight);
  EXPECT_EQ(Words(Get(hindsight_get_change).grant_count, grant.action, grant.granted, flight.drag,
                  flight.hitbox),
            "2 dash 1 7 h ");
  const auto area = Get(hindsight_get_area);
  EXPECT_EQ(Words(area.area_id, area.owner_id, area.ended, area.cue, area.time_us, area.ends_us,
                  area.center.x, area.radius),
            "1 2 1 c 3 4 5 6 ");
}

TEST_F(CResults, GiveEveryKindOfCosmetic) {
  match_.result = FromYaml<v1::FrameResult>(R"(cosmetics: {
    shots: [{recoil: {pitch_degrees: 1, yaw_degrees: 2, recovery_degrees_per_second: 3}}],
    flights: [{kind: REST, projectile_id: 1, owner_id: 2, carrier_id: 4, cue: c, time_us: 5,
               position: [6, 0, 0], velocity: [7, 0, 0], acceleration: [8, 0, 0]}],
    detonations: [{command_id: 1, source_id: 2, cue: c, time_us: 3, center: [4, 0, 0], radius: 5}],
    reactions: [{actor_id: 1, source_id: 2, tag: t, direction: [3, 0, 0]}],
    deaths: [{actor_id: 1, life: 3, killer_id: 4, weapon: w, assist_ids: [5, 6]}]})");
  const auto shot = Get(hindsight_get_shot);
  EXPECT_EQ(Words(shot.recoil_pitch_degrees, shot.recoil_yaw_degrees,
                  shot.recoil_recovery_degrees_per_second),
            "1 2 3 ");
  const auto flight = Get(hindsight_get_flight);
  EXPECT_EQ(Words(flight.projectile_id, flight.owner_id, flight.kind, flight.carrier_id, flight.cue,
                  flight.time_us, flight.position.x, flight.velocity.x, flight.acceleration.x),
            "1 2 3 4 c 5 6 7 8 ");
  const auto blast = Get(hindsight_get_detonation);
  EXPECT_EQ(Words(blast.command_id, blast.source_id, blast.cue, blast.time_us, blast.center.x,
                  blast.radius),
            "1 2 c 3 4 5 ");
  const auto reaction = Get(hindsight_get_reaction);
  EXPECT_EQ(Words(reaction.actor_id, reaction.source_id, reaction.tag, reaction.direction.x),
            "1 2 t 3 ");
  const auto death = Get(hindsight_get_death);
  EXPECT_EQ(Words(death.actor_id, death.assist_count, death.life, death.killer_id, death.weapon,
                  death.assist_ids[1]),
            "1 2 3 4 w 6 ");
}

}  // namespace
}  // namespace hindsight::sdk
