/* A rewound headshot through the C API.
 *
 *   cc headshot.c $(pkg-config --cflags --libs hindsight) && ./a.out 127.0.0.1:50051
 *
 * Link hindsight_embedded instead, and it needs no server. */
#include <hindsight/hindsight.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOOTER = 1, TARGET = 2, TICK_US = 20000, SHOT_US = 200000, LAG_US = 110000 };

static const char setup[] =
    "{\"ruleset\": {\"tags\": [\"Head\"],"
    "\"rigs\": [{\"id\": \"head\", \"hitboxes\": [{\"name\": \"head\", \"tags\": [\"Head\"],"
    "  \"sphere\": {\"radius\": 0.12}}]}],"
    "\"archetypes\": [{\"id\": \"dummy\", \"rig\": \"head\", \"max_health\": 100,"
    "  \"loadout\": [\"rifle\"]}],"
    "\"weapons\": [{\"id\": \"rifle\", \"damage\": 35, \"tag_multipliers\": {\"Head\": 2},"
    "  \"hitscan\": {\"range\": 200}}]}}";

static void check(int32_t code) {
  if (code == HINDSIGHT_OK) return;
  fprintf(stderr, "%s\n", code == HINDSIGHT_NOT_YET ? "no result came" : hindsight_last_error());
  exit(1);
}

/* The target runs across the shooter's view at 5 m/s. */
static hindsight_vec3 target_at(int64_t time_us) {
  return (hindsight_vec3){10, 5e-6 * (double)time_us, 0};
}

static void submit_frame(hindsight_match* match, int64_t now_us) {
  for (uint32_t actor = SHOOTER; actor <= TARGET; ++actor) {
    const hindsight_spawn spawn = {.actor_id = actor, .archetype = "dummy"};
    if (now_us == 0) check(hindsight_add_spawn(match, &spawn, sizeof spawn));
    hindsight_pose pose = {.actor_id = actor};
    if (actor == TARGET) pose.position = target_at(now_us);
    check(hindsight_add_pose(match, &pose, sizeof pose));
  }
  if (now_us == SHOT_US) {
    /* The player aims at the head on their screen, which has since moved 55 cm. */
    const hindsight_command fire = {.id = 1,
                                    .actor_id = SHOOTER,
                                    .kind = HINDSIGHT_FIRE,
                                    .name = "rifle",
                                    .flags = HINDSIGHT_HAS_CLIENT_TIME,
                                    .client_time_us = now_us - LAG_US,
                                    .direction = target_at(now_us - LAG_US)};
    check(hindsight_add_command(match, &fire, sizeof fire));
  }
  check(hindsight_submit(match, now_us));
}

/* Returns how many were hurt in the next frame. */
static uint32_t read_result(hindsight_match* match) {
  hindsight_result result;
  check(hindsight_wait(match, 15000000, &result, sizeof result));
  for (uint32_t i = 0; i < result.verdict_count; ++i) {
    hindsight_verdict verdict;
    check(hindsight_get_verdict(match, i, &verdict, sizeof verdict));
    if (verdict.outcome != HINDSIGHT_OUTCOME_ACCEPTED) printf("refused: %s\n", verdict.detail);
    printf("command %" PRIu64 " rewound %" PRId64 " ms\n", verdict.command_id,
           (result.time_us - verdict.used_us) / 1000);
  }
  for (uint32_t i = 0; i < result.damage_count; ++i) {
    hindsight_damage damage;
    check(hindsight_get_damage(match, i, &damage, sizeof damage));
    printf("actor %" PRIu32 " takes damage %g from %s, health %g\n", damage.target_id,
           damage.amount, damage.weapon, damage.health_left);
  }
  return result.damage_count;
}

int main(int argc, char** argv) {
  char options[512];
  snprintf(options, sizeof options, "{\"addresses\": [\"%s\"]}",
           argc > 1 ? argv[1] : "127.0.0.1:50051");
  hindsight_client* client = NULL;
  hindsight_match* match = NULL;
  check(hindsight_client_create(HINDSIGHT_JSON, options, strlen(options), NULL, NULL, &client));
  check(hindsight_match_open(client, HINDSIGHT_JSON, setup, strlen(setup), &match));
  uint32_t hurt = 0;
  for (int64_t now_us = 0; now_us <= SHOT_US; now_us += TICK_US) {
    submit_frame(match, now_us);
    hurt += read_result(match);
  }
  hindsight_match_close(match);
  hindsight_client_destroy(client);
  return hurt > 0 ? 0 : 1;
}
