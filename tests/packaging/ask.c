/* ask CONTENT RULESET LEVEL: opens a match in the embedded library, and prints its rules, its
 * level's hash and how far down the floor is. */
#include <hindsight/hindsight.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(int32_t code) {
  if (code == HINDSIGHT_OK) return;
  puts(hindsight_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  char options[1024];
  char setup[1024];
  const char* ready = NULL;
  size_t size = 0;
  hindsight_client* client = NULL;
  hindsight_match* match = NULL;
  hindsight_result result;
  hindsight_found found;
  const hindsight_query down = {
      .kind = HINDSIGHT_QUERY_RAY, .origin = {0.5, 0.5, 40}, .direction = {0, 0, -1}, .range = 100};
  if (argc != 4) return 2;
  snprintf(options, sizeof options, "{\"content_folder\": \"%s\"}", argv[1]);
  snprintf(setup, sizeof setup,
           "{\"ruleset_name\": \"%s\", \"return_ruleset\": true, \"%s\": \"%s\"}", argv[2],
           *argv[3] ? "level_name" : "match_id", argv[3]);
  check(hindsight_client_create(HINDSIGHT_JSON, options, strlen(options), NULL, NULL, &client));
  check(hindsight_match_open(client, HINDSIGHT_JSON, setup, strlen(setup), &match));
  check(hindsight_get_ready_message(match, HINDSIGHT_JSON, &ready, &size));
  puts(ready);
  check(hindsight_add_query(match, &down, sizeof down));
  check(hindsight_submit(match, 0));
  check(hindsight_wait(match, 0, &result, sizeof result));
  check(hindsight_get_found(match, 0, 0, &found, sizeof found));
  printf("wall at %g\n", found.distance);
  hindsight_match_close(match);
  hindsight_client_destroy(client);
  return 0;
}
