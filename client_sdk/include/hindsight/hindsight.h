/* Hindsight's C API: libhindsight.so for a remote service, or libhindsight_embedded.so with the
 * engine inside. client.h describes the behaviour, and the .proto files each field.
 *
 * What a tick uses is plain structs. Everything else is a protobuf message, as bytes or as JSON.
 *
 * Structs only ever grow at the end, and each call takes the size of the caller's, so a program
 * built against one release runs with every later one. Start from a zeroed struct: zero is always
 * the default.
 *
 * A function that can fail returns HINDSIGHT_OK or a gRPC status code, and hindsight_last_error
 * then has the message. Use a match from one thread at a time. Nothing that you pass is kept after
 * the call. */
#ifndef HINDSIGHT_HINDSIGHT_H_
#define HINDSIGHT_HINDSIGHT_H_

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* From hindsight_wait alone, and no error. */
  HINDSIGHT_NOT_YET = -1,
  HINDSIGHT_OK = 0,
  HINDSIGHT_CANCELLED = 1,
  HINDSIGHT_UNKNOWN = 2,
  HINDSIGHT_INVALID_ARGUMENT = 3,
  HINDSIGHT_DEADLINE_EXCEEDED = 4,
  HINDSIGHT_NOT_FOUND = 5,
  HINDSIGHT_PERMISSION_DENIED = 7,
  HINDSIGHT_RESOURCE_EXHAUSTED = 8,
  HINDSIGHT_FAILED_PRECONDITION = 9,
  HINDSIGHT_ABORTED = 10,
  HINDSIGHT_OUT_OF_RANGE = 11,
  HINDSIGHT_UNIMPLEMENTED = 12,
  HINDSIGHT_INTERNAL = 13,
  HINDSIGHT_UNAVAILABLE = 14,
  HINDSIGHT_DATA_LOSS = 15,
  HINDSIGHT_UNAUTHENTICATED = 16
};
enum { HINDSIGHT_PROTOBUF = 0, HINDSIGHT_JSON = 1 };
enum { HINDSIGHT_LOG_INFO = 0, HINDSIGHT_LOG_WARNING = 1, HINDSIGHT_LOG_ERROR = 2 };
/* The other outcomes are numbered in results.proto. */
enum { HINDSIGHT_OUTCOME_ACCEPTED = 1 };

typedef struct hindsight_client hindsight_client;
typedef struct hindsight_match hindsight_match;

typedef struct {
  double x, y, z;
} hindsight_vec3;
typedef struct {
  double x, y, z, w;
} hindsight_quat;

/* Such as "1.0.0". */
const char* hindsight_version(void);
/* Of this thread's last failed call. Never null, and valid until its next. */
const char* hindsight_last_error(void);

/* ---- Clients and matches */

typedef void (*hindsight_log_hook)(void* user, int32_t severity, const char* message);

/* `options` is a ClientOptions, and may be empty. `log` may be null. */
int32_t hindsight_client_create(int32_t encoding, const void* options, size_t size,
                                hindsight_log_hook log, void* user, hindsight_client** client);
void hindsight_client_destroy(hindsight_client* client);
/* Replaces the bearer token, for running matches too. Any thread may call it. */
int32_t hindsight_client_set_token(hindsight_client* client, const char* token);

/* `setup` is a MatchSetup. */
int32_t hindsight_match_open(hindsight_client* client, int32_t encoding, const void* setup,
                             size_t size, hindsight_match** match);
int32_t hindsight_match_wait_ready(hindsight_match* match, int64_t timeout_us);
/* HINDSIGHT_OK until the match has failed. */
int32_t hindsight_match_status(hindsight_match* match);
void hindsight_match_close(hindsight_match* match);

/* ---- Filling a frame */

typedef struct {
  uint32_t actor_id, team, life, level;
  const char* archetype;
} hindsight_spawn;

enum { HINDSIGHT_HAS_ANIMATION = 1, HINDSIGHT_HAS_HIDDEN = 2, HINDSIGHT_HAS_AIM = 4 };

typedef struct {
  uint32_t actor_id, teleported;
  hindsight_vec3 position;
  hindsight_quat rotation;
  /* Seven floats for each bone. */
  const float* bones;
  size_t bone_count;
  /* Unless `has_carrier` is set, the actor goes on riding what it rode. */
  uint32_t has_carrier, carrier_id;
  /* Each of the rest stays as it was, unless its flag is set or, for `scale`, it is not 0. */
  uint64_t flags;
  double scale;
  /* Of the animation. Give its layers next, with hindsight_add_layer. */
  double fade_s;
  double aim_pitch_degrees, aim_yaw_degrees;
  /* The names of hitboxes. */
  const char* const* hidden;
  size_t hidden_count;
} hindsight_pose;

enum {
  HINDSIGHT_LAYER_HOLD = 1,
  HINDSIGHT_LAYER_ADDITIVE = 2,
  HINDSIGHT_LAYER_HAS_RATE = 4,
  HINDSIGHT_LAYER_HAS_WEIGHT = 8,
  HINDSIGHT_LAYER_HAS_PHASE = 16
};

typedef struct {
  const char *clip, *blend_space, *mask;
  uint64_t flags;
  /* Without their flags, `rate` and `weight` are 1, and must be left as 0. */
  double time_s, rate, weight;
  double direction_degrees, speed, phase;
} hindsight_layer;

enum {
  HINDSIGHT_FIRE = 1,
  HINDSIGHT_RELOAD = 2,
  HINDSIGHT_EQUIP = 3,
  HINDSIGHT_USE_ITEM = 4,
  HINDSIGHT_ACTIVATE = 5,
  HINDSIGHT_STOP = 6,
  /* At `origin`. */
  HINDSIGHT_EXPLODE = 7
};
enum {
  HINDSIGHT_HAS_CLIENT_TIME = 1,
  HINDSIGHT_HAS_LATENCY = 2,
  HINDSIGHT_HAS_ORIGIN = 4,
  HINDSIGHT_HAS_DAMAGE_SCALE = 8,
  HINDSIGHT_TRIGGER_HELD = 16,
  HINDSIGHT_HAS_DRAWN_BETWEEN = 32
};

typedef struct {
  uint64_t id;
  uint32_t actor_id, kind;
  uint64_t flags;
  int64_t client_time_us, rtt_us, interp_delay_us;
  /* The weapon, item or action. */
  const char* name;
  hindsight_vec3 origin, direction;
  double damage_scale;
  int64_t drawn_from_us, drawn_to_us;
} hindsight_command;

int32_t hindsight_add_death(hindsight_match* match, uint32_t actor_id);
int32_t hindsight_add_despawn(hindsight_match* match, uint32_t actor_id);
int32_t hindsight_add_spawn(hindsight_match* match, const hindsight_spawn* spawn,
                            size_t struct_size);
int32_t hindsight_add_pose(hindsight_match* match, const hindsight_pose* pose, size_t struct_size);
/* Adds to the pose that was added last, which must have HINDSIGHT_HAS_ANIMATION. */
int32_t hindsight_add_layer(hindsight_match* match, const hindsight_layer* layer,
                            size_t struct_size);
int32_t hindsight_add_command(hindsight_match* match, const hindsight_command* command,
                              size_t struct_size);
/* Adds all that a Frame holds, for whatever has no struct. A frame takes one `packed_poses`. */
int32_t hindsight_add_message(hindsight_match* match, int32_t encoding, const void* frame,
                              size_t size);

/* Sends what has been added, and starts the next frame. If it fails, what was added stays. */
int32_t hindsight_submit(hindsight_match* match, int64_t time_us);

/* ---- Reading a result. Strings and bytes are valid until the next hindsight_wait on the match. */

typedef struct {
  uint64_t frame_index;
  int64_t time_us;
  uint32_t verdict_count, hit_count, damage_count, shot_count, problem_count;
  /* Changes have no struct: above 0, read them from hindsight_get_result_message. */
  uint32_t change_count;
  uint64_t action_count;
} hindsight_result;

typedef struct {
  uint64_t command_id;
  int32_t outcome, rewind_limit;
  int64_t asked_us, used_us;
  /* -1 where rounds are not counted. */
  int64_t ammo_left;
  const char* detail;
} hindsight_verdict;

typedef struct {
  uint64_t command_id;
  uint32_t source_id, target_id, target_life, cause;
  uint64_t pellet;
  const char *weapon, *hitbox, *zone;
  hindsight_vec3 point, normal;
  double distance, damage;
  hindsight_vec3 knockback;
} hindsight_hit;

typedef struct {
  uint64_t command_id;
  uint32_t source_id, target_id, target_life, cause;
  uint64_t fatal;
  const char* weapon;
  /* `health_left` is -1 where the game keeps health. */
  double amount, health_left;
  hindsight_vec3 knockback;
} hindsight_damage;

typedef struct {
  uint64_t command_id;
  uint32_t shooter_id, impacts_only, impact_count, miss_count;
  const char* cue;
  hindsight_vec3 origin;
} hindsight_shot;

typedef struct {
  hindsight_vec3 point, normal;
  const char* surface;
  uint64_t actor_id;
} hindsight_impact;

typedef struct {
  uint64_t command_id;
  uint32_t actor_id;
  int32_t phase; /* CosmeticBatch.ActionCue.Phase in cosmetics.proto */
  const char *action, *cue, *event;
  uint64_t combo_step;
  int64_t time_us;
} hindsight_action;

typedef struct {
  uint32_t actor_id;
  int32_t kind; /* Problem.Kind in results.proto */
  const char* detail;
} hindsight_problem;

/* Moves on to the next result, or returns HINDSIGHT_NOT_YET. A timeout of 0 polls. */
int32_t hindsight_wait(hindsight_match* match, int64_t timeout_us, hindsight_result* result,
                       size_t struct_size);

int32_t hindsight_get_verdict(hindsight_match* match, uint32_t index, hindsight_verdict* verdict,
                              size_t struct_size);
int32_t hindsight_get_hit(hindsight_match* match, uint32_t index, hindsight_hit* hit,
                          size_t struct_size);
int32_t hindsight_get_damage(hindsight_match* match, uint32_t index, hindsight_damage* damage,
                             size_t struct_size);
int32_t hindsight_get_shot(hindsight_match* match, uint32_t index, hindsight_shot* shot,
                           size_t struct_size);
int32_t hindsight_get_impact(hindsight_match* match, uint32_t shot, uint32_t index,
                             hindsight_impact* impact, size_t struct_size);
int32_t hindsight_get_miss(hindsight_match* match, uint32_t shot, uint32_t index,
                           hindsight_vec3* end);
int32_t hindsight_get_action(hindsight_match* match, uint32_t index, hindsight_action* action,
                             size_t struct_size);
int32_t hindsight_get_problem(hindsight_match* match, uint32_t index, hindsight_problem* problem,
                              size_t struct_size);

/* The whole FrameResult, and a MatchStats, which is valid until it is next asked for. A zero byte
 * follows each. */
int32_t hindsight_get_result_message(hindsight_match* match, int32_t encoding, const char** bytes,
                                     size_t* size);
int32_t hindsight_get_stats_message(hindsight_match* match, int32_t encoding, const char** bytes,
                                    size_t* size);

/* ---- Relaying cosmetics and predicting spread: see cosmetic_packets.h and prediction.h */

/* `point` may be null. Returns 0 to leave it out. */
typedef int32_t (*hindsight_relevance_test)(void* user, const hindsight_vec3* point,
                                            uint32_t actor_id);
/* The bytes are valid during the call. */
typedef void (*hindsight_bytes_sink)(void* user, const char* bytes, size_t size);

/* Gives `sink` each packet of the current result for one player. `is_relevant` may be null, and
 * `max_packet_bytes` 0 for 1200. */
int32_t hindsight_pack_cosmetics(hindsight_match* match, uint32_t player_id, double units_per_meter,
                                 size_t max_packet_bytes, hindsight_relevance_test is_relevant,
                                 hindsight_bytes_sink sink, void* user);
/* Gives `sink` the packet as a CosmeticBatch. */
int32_t hindsight_unpack_cosmetics(const void* packet, size_t size, double units_per_meter,
                                   int32_t encoding, hindsight_bytes_sink sink, void* user);

/* Fills `directions` with `pellets` of them. `spread` is a Spread with the shot's own half angle.
 */
int32_t hindsight_predict_pellets(int32_t encoding, const void* spread, size_t size, uint64_t seed,
                                  uint32_t actor_id, uint64_t command_id, const hindsight_vec3* aim,
                                  uint32_t pellets, hindsight_vec3* directions);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* HINDSIGHT_HINDSIGHT_H_ */
