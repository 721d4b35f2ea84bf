/* Hindsight's C API: libhindsight.so for a remote service, or libhindsight_embedded.so with the
 * engine inside. client.h describes the behaviour, and the .proto files each field.
 *
 * Frames and results are plain structs. Options, setups and statistics are protobuf messages, as
 * bytes or as JSON. JSON is written with the fields' names as the .proto files have them, and is
 * read with those or in lowerCamelCase.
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

/* Marks what the library exports, so that a game which hides its own symbols still finds these.
 * Define it before this header to give it another meaning. */
#ifndef HINDSIGHT_API
#if defined(__GNUC__)
#define HINDSIGHT_API __attribute__((visibility("default")))
#else
#define HINDSIGHT_API
#endif
#endif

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
HINDSIGHT_API const char* hindsight_version(void);
/* Of this thread's last failed call. Never null, and valid until its next. */
HINDSIGHT_API const char* hindsight_last_error(void);

/* ---- Clients and matches */

typedef void (*hindsight_log_hook)(void* user, int32_t severity, const char* message);

/* `options` is a ClientOptions, and may be empty. `log` may be null. */
HINDSIGHT_API int32_t hindsight_client_create(int32_t encoding, const void* options, size_t size,
                                              hindsight_log_hook log, void* user,
                                              hindsight_client** client);
HINDSIGHT_API void hindsight_client_destroy(hindsight_client* client);
/* Replaces the bearer token, for running matches too. Any thread may call it. */
HINDSIGHT_API int32_t hindsight_client_set_token(hindsight_client* client, const char* token);

/* `setup` is a MatchSetup. */
HINDSIGHT_API int32_t hindsight_match_open(hindsight_client* client, int32_t encoding,
                                           const void* setup, size_t size, hindsight_match** match);
HINDSIGHT_API int32_t hindsight_match_wait_ready(hindsight_match* match, int64_t timeout_us);
/* HINDSIGHT_OK until the match has failed. */
HINDSIGHT_API int32_t hindsight_match_status(hindsight_match* match);
HINDSIGHT_API void hindsight_match_close(hindsight_match* match);

/* ---- Filling a frame */

typedef struct {
  uint32_t actor_id, team, life, level;
  const char* archetype;
  /* A SavedActor as protobuf bytes, such as a verdict's `saved`. It may be null. */
  const void* saved;
  size_t saved_size;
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
  HINDSIGHT_EXPLODE = 7,
  HINDSIGHT_SWEEP = 8,
  /* These three act on `projectile_id`, or with 0 on the actor's. `name` may narrow them down. */
  HINDSIGHT_DETONATE = 9,
  HINDSIGHT_REDIRECT = 10,
  HINDSIGHT_REMOVE = 11
};
enum {
  HINDSIGHT_HAS_CLIENT_TIME = 1,
  HINDSIGHT_HAS_LATENCY = 2,
  HINDSIGHT_HAS_ORIGIN = 4,
  HINDSIGHT_HAS_DAMAGE_SCALE = 8,
  HINDSIGHT_TRIGGER_HELD = 16,
  HINDSIGHT_HAS_DRAWN_BETWEEN = 32,
  HINDSIGHT_HAS_HALF_ANGLE = 64,
  HINDSIGHT_HAS_SPEED_SCALE = 128,
  HINDSIGHT_HAS_SWEEP_FROM = 256,
  HINDSIGHT_HAS_TEAM = 512,
  /* The `name` of HINDSIGHT_ACTIVATE is a tag. */
  HINDSIGHT_BY_TAG = 1024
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
  /* For HINDSIGHT_FIRE, and `speed_scale` for HINDSIGHT_REDIRECT too. */
  double half_angle_degrees, speed_scale;
  const uint32_t* ignore_actors;
  size_t ignore_count;
  /* For HINDSIGHT_ACTIVATE. */
  const char* weapon;
  /* For HINDSIGHT_SWEEP. */
  uint64_t swing_id;
  int64_t sweep_from_us;
  /* For HINDSIGHT_EXPLODE. */
  uint32_t team, reserved;
  /* A projectile's id, or an area's. */
  uint64_t projectile_id;
  /* `target_id` is for HINDSIGHT_FIRE and HINDSIGHT_REDIRECT, and `take_over` for the second. */
  uint32_t target_id, take_over;
} hindsight_command;

enum { HINDSIGHT_HAS_BLOCKED_AT = 1 };

typedef struct {
  hindsight_vec3 direction;
  uint64_t flags;
  double blocked_at;
} hindsight_pellet;

/* Each with the fields that it reads. */
enum {
  HINDSIGHT_QUERY_RAY = 1,             /* origin, direction, range */
  HINDSIGHT_QUERY_OVERLAP = 2,         /* origin, range */
  HINDSIGHT_QUERY_LINE_OF_SIGHT = 3,   /* origin, to */
  HINDSIGHT_QUERY_NEAREST_HOSTILE = 4, /* range, in_sight */
  HINDSIGHT_QUERY_HITBOXES = 5         /* target_id */
};

/* A command that asks about the world. */
typedef struct {
  uint64_t id;
  uint32_t actor_id, kind;
  /* HINDSIGHT_HAS_CLIENT_TIME, HINDSIGHT_HAS_LATENCY and HINDSIGHT_HAS_DRAWN_BETWEEN. */
  uint64_t flags;
  int64_t client_time_us, rtt_us, interp_delay_us, drawn_from_us, drawn_to_us;
  hindsight_vec3 origin, direction, to;
  double range;
  uint32_t target_id, in_sight;
} hindsight_query;

/* Each with the fields that it reads. */
enum {
  HINDSIGHT_GIVE_ITEM = 1,             /* name, count (0 for one), rounds, durability */
  HINDSIGHT_TAKE_ITEM = 2,             /* name, count (0 for all), other_id as the receiver */
  HINDSIGHT_APPLY_EFFECT = 3,          /* name, other_id as the source */
  HINDSIGHT_REMOVE_EFFECT = 4,         /* name */
  HINDSIGHT_REMOVE_EFFECTS_BY_TAG = 5, /* name */
  HINDSIGHT_ADD_TAG = 6,               /* name */
  HINDSIGHT_REMOVE_TAG = 7,            /* name */
  HINDSIGHT_SET_ATTRIBUTES = 8,        /* level (0 to keep it), then hindsight_add_attribute */
  HINDSIGHT_HEAL = 9,                  /* amount, name as the vital */
  HINDSIGHT_DEAL_DAMAGE = 10,          /* amount, name as the type, other_id as the source */
  HINDSIGHT_RESET_ROUND = 11,
  HINDSIGHT_EXPORT_ACTOR = 12,
  HINDSIGHT_GRANT_ACTION = 13, /* name */
  HINDSIGHT_REVOKE_ACTION = 14 /* name */
};
enum { HINDSIGHT_HAS_ROUNDS = 1, HINDSIGHT_HAS_DURABILITY = 2 };

/* A command by which the game server itself changes or saves an actor. */
typedef struct {
  uint64_t id;
  uint32_t actor_id, kind;
  uint64_t flags;
  const char* name;
  uint32_t other_id, count, rounds, level;
  double amount, durability;
} hindsight_edit;

HINDSIGHT_API int32_t hindsight_add_death(hindsight_match* match, uint32_t actor_id);
HINDSIGHT_API int32_t hindsight_add_despawn(hindsight_match* match, uint32_t actor_id);
HINDSIGHT_API int32_t hindsight_add_spawn(hindsight_match* match, const hindsight_spawn* spawn,
                                          size_t struct_size);
HINDSIGHT_API int32_t hindsight_add_pose(hindsight_match* match, const hindsight_pose* pose,
                                         size_t struct_size);
/* Adds to the pose that was added last, which must have HINDSIGHT_HAS_ANIMATION. */
HINDSIGHT_API int32_t hindsight_add_layer(hindsight_match* match, const hindsight_layer* layer,
                                          size_t struct_size);
HINDSIGHT_API int32_t hindsight_add_command(hindsight_match* match,
                                            const hindsight_command* command, size_t struct_size);
/* Adds to the command that was added last, which must be a HINDSIGHT_FIRE. */
HINDSIGHT_API int32_t hindsight_add_pellet(hindsight_match* match, const hindsight_pellet* pellet,
                                           size_t struct_size);
HINDSIGHT_API int32_t hindsight_add_query(hindsight_match* match, const hindsight_query* query,
                                          size_t struct_size);
HINDSIGHT_API int32_t hindsight_add_edit(hindsight_match* match, const hindsight_edit* edit,
                                         size_t struct_size);
/* Adds to the command that was added last, which must be a HINDSIGHT_SET_ATTRIBUTES. */
HINDSIGHT_API int32_t hindsight_add_attribute(hindsight_match* match, const char* attribute,
                                              double value);
/* Adds all that a Frame holds. A frame takes one `packed_poses`. */
HINDSIGHT_API int32_t hindsight_add_message(hindsight_match* match, int32_t encoding,
                                            const void* frame, size_t size);

/* Sends what has been added, and starts the next frame. If it fails, what was added stays. */
HINDSIGHT_API int32_t hindsight_submit(hindsight_match* match, int64_t time_us);

/* ---- Reading a result. Strings and bytes are valid until the next hindsight_wait on the match. */

typedef struct {
  uint64_t frame_index;
  int64_t time_us;
  uint32_t verdict_count, hit_count, damage_count, shot_count, problem_count;
  uint32_t change_count;
  uint64_t action_count;
  uint32_t flight_count, detonation_count, reaction_count, death_count, pool_count, warning_count;
  uint64_t state_digest;
  uint32_t healing_count, area_count;
} hindsight_result;

typedef struct {
  uint64_t command_id;
  int32_t outcome, rewind_limit;
  int64_t asked_us, used_us;
  /* -1 where rounds are not counted. */
  int64_t ammo_left;
  const char* detail;
  double half_angle_degrees;
  /* -1 unless a projectile was launched from a pool. */
  int64_t pool_left;
  /* The answer to a query. */
  uint32_t found_count, hitbox_count, hitbox_life, clear;
  /* The answer to HINDSIGHT_EXPORT_ACTOR, as protobuf bytes. Otherwise it is null. */
  const void* saved;
  size_t saved_size;
} hindsight_verdict;

typedef struct {
  uint32_t actor_id, life;
  const char *hitbox, *surface;
  hindsight_vec3 point, normal;
  double distance;
} hindsight_found;

enum { HINDSIGHT_SPHERE = 1, HINDSIGHT_CAPSULE = 2, HINDSIGHT_BOX = 3 };

typedef struct {
  const char *name, *zone;
  uint64_t shape;
  hindsight_vec3 center;
  /* Of a sphere or a capsule. A sphere's ends are both at its centre. */
  hindsight_vec3 a, b;
  double radius;
  /* Of a box. */
  hindsight_vec3 half_extents;
  hindsight_quat rotation;
} hindsight_hitbox;

typedef struct {
  const char* item;
  uint64_t count;
  /* Each is -1 for an item that has none. */
  int64_t rounds;
  double durability;
} hindsight_item;

typedef struct {
  uint64_t command_id;
  uint32_t source_id, target_id, target_life, cause;
  uint64_t pellet;
  const char *weapon, *hitbox, *zone;
  hindsight_vec3 point, normal;
  double distance, damage;
  hindsight_vec3 knockback;
  uint64_t factor_count;
} hindsight_hit;

typedef struct {
  const char* name;
  double value, damage_after;
} hindsight_factor;

typedef struct {
  uint64_t command_id;
  uint32_t source_id, target_id, target_life, cause;
  uint64_t fatal;
  const char* weapon;
  /* `health_left` is -1 where the game keeps health. */
  double amount, health_left;
  hindsight_vec3 knockback;
  const char* damage_type;
  double shielded;
} hindsight_damage;

typedef struct {
  uint64_t command_id;
  uint32_t source_id, target_id;
  uint64_t target_life;
  const char *weapon, *vital;
  double amount;
} hindsight_healing;

typedef struct {
  uint64_t command_id;
  uint32_t shooter_id, impacts_only, impact_count, miss_count;
  const char* cue;
  hindsight_vec3 origin;
  double recoil_pitch_degrees, recoil_yaw_degrees, recoil_recovery_degrees_per_second;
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

typedef struct {
  int64_t kind; /* Warning.Kind in results.proto */
  const char* detail;
} hindsight_warning;

typedef struct {
  uint64_t projectile_id;
  int64_t kind; /* CosmeticBatch.Flight.Kind in cosmetics.proto */
  uint32_t owner_id, carrier_id;
  const char* cue;
  int64_t time_us;
  hindsight_vec3 position, velocity, acceleration;
  double drag;
  const char* hitbox;
} hindsight_flight;

typedef struct {
  uint64_t area_id;
  uint32_t owner_id, ended;
  const char* cue;
  int64_t time_us, ends_us;
  hindsight_vec3 center;
  double radius;
} hindsight_area;

typedef struct {
  uint64_t command_id, source_id;
  const char* cue;
  int64_t time_us;
  hindsight_vec3 center;
  double radius;
} hindsight_detonation;

typedef struct {
  uint32_t actor_id, source_id;
  const char* tag;
  hindsight_vec3 direction;
} hindsight_reaction;

typedef struct {
  uint32_t actor_id, life, killer_id, assist_count;
  const char* weapon;
  const uint32_t* assist_ids;
} hindsight_death;

typedef struct {
  uint32_t actor_id, life, attribute_count, tag_count, item_count, effect_count;
  /* Null unless it has changed. */
  const char* equipped;
  uint64_t grant_count;
} hindsight_change;

typedef struct {
  const char* action;
  uint64_t granted;
} hindsight_grant;

typedef struct {
  const char* attribute;
  double value;
} hindsight_attribute;

typedef struct {
  const char* tag;
  uint64_t count;
} hindsight_tag;

typedef struct {
  uint64_t handle;
  const char* effect;
  uint32_t stacks, is_infinite;
  int64_t ends_us;
} hindsight_effect;

typedef struct {
  const char* pool;
  uint64_t left;
} hindsight_pool;

/* Moves on to the next result, or returns HINDSIGHT_NOT_YET. A timeout of 0 polls. */
HINDSIGHT_API int32_t hindsight_wait(hindsight_match* match, int64_t timeout_us,
                                     hindsight_result* result, size_t struct_size);

HINDSIGHT_API int32_t hindsight_get_verdict(hindsight_match* match, uint32_t index,
                                            hindsight_verdict* verdict, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_hit(hindsight_match* match, uint32_t index, hindsight_hit* hit,
                                        size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_damage(hindsight_match* match, uint32_t index,
                                           hindsight_damage* damage, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_healing(hindsight_match* match, uint32_t index,
                                            hindsight_healing* healing, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_shot(hindsight_match* match, uint32_t index,
                                         hindsight_shot* shot, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_impact(hindsight_match* match, uint32_t shot, uint32_t index,
                                           hindsight_impact* impact, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_miss(hindsight_match* match, uint32_t shot, uint32_t index,
                                         hindsight_vec3* end);
HINDSIGHT_API int32_t hindsight_get_action(hindsight_match* match, uint32_t index,
                                           hindsight_action* action, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_problem(hindsight_match* match, uint32_t index,
                                            hindsight_problem* problem, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_warning(hindsight_match* match, uint32_t index,
                                            hindsight_warning* warning, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_flight(hindsight_match* match, uint32_t index,
                                           hindsight_flight* flight, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_detonation(hindsight_match* match, uint32_t index,
                                               hindsight_detonation* detonation,
                                               size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_area(hindsight_match* match, uint32_t index,
                                         hindsight_area* area, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_reaction(hindsight_match* match, uint32_t index,
                                             hindsight_reaction* reaction, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_death(hindsight_match* match, uint32_t index,
                                          hindsight_death* death, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_change(hindsight_match* match, uint32_t index,
                                           hindsight_change* change, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_pool(hindsight_match* match, uint32_t index,
                                         hindsight_pool* pool, size_t struct_size);

/* The parts of a verdict, a hit or a change, by its index and then their own. */
HINDSIGHT_API int32_t hindsight_get_found(hindsight_match* match, uint32_t verdict, uint32_t index,
                                          hindsight_found* found, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_hitbox(hindsight_match* match, uint32_t verdict, uint32_t index,
                                           hindsight_hitbox* hitbox, size_t struct_size);
/* What a HINDSIGHT_TAKE_ITEM took. HINDSIGHT_NOT_FOUND if this verdict has none. */
HINDSIGHT_API int32_t hindsight_get_taken(hindsight_match* match, uint32_t verdict,
                                          hindsight_item* item, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_factor(hindsight_match* match, uint32_t hit, uint32_t index,
                                           hindsight_factor* factor, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_attribute(hindsight_match* match, uint32_t change,
                                              uint32_t index, hindsight_attribute* attribute,
                                              size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_tag(hindsight_match* match, uint32_t change, uint32_t index,
                                        hindsight_tag* tag, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_item(hindsight_match* match, uint32_t change, uint32_t index,
                                         hindsight_item* item, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_effect(hindsight_match* match, uint32_t change, uint32_t index,
                                           hindsight_effect* effect, size_t struct_size);
HINDSIGHT_API int32_t hindsight_get_grant(hindsight_match* match, uint32_t change, uint32_t index,
                                          hindsight_grant* grant, size_t struct_size);

/* The whole FrameResult, and a MatchStats or MatchReady, which is valid until it is next asked for.
 * A zero byte follows each. The MatchReady is there once hindsight_match_wait_ready has succeeded.
 */
HINDSIGHT_API int32_t hindsight_get_result_message(hindsight_match* match, int32_t encoding,
                                                   const char** bytes, size_t* size);
HINDSIGHT_API int32_t hindsight_get_stats_message(hindsight_match* match, int32_t encoding,
                                                  const char** bytes, size_t* size);
HINDSIGHT_API int32_t hindsight_get_ready_message(hindsight_match* match, int32_t encoding,
                                                  const char** bytes, size_t* size);

/* ---- Relaying cosmetics and predicting spread: see cosmetic_packets.h and prediction.h */

/* `point` may be null. Returns 0 to leave it out. */
typedef int32_t (*hindsight_relevance_test)(void* user, const hindsight_vec3* point,
                                            uint32_t actor_id);
/* The bytes are valid during the call. */
typedef void (*hindsight_bytes_sink)(void* user, const char* bytes, size_t size);

/* Gives `sink` each packet of the current result for one player. `is_relevant` may be null, and
 * `max_packet_bytes` 0 for 1200. */
HINDSIGHT_API int32_t hindsight_pack_cosmetics(hindsight_match* match, uint32_t player_id,
                                               double units_per_meter, size_t max_packet_bytes,
                                               hindsight_relevance_test is_relevant,
                                               hindsight_bytes_sink sink, void* user);
/* Gives `sink` the packet as a CosmeticBatch. */
HINDSIGHT_API int32_t hindsight_unpack_cosmetics(const void* packet, size_t size,
                                                 double units_per_meter, int32_t encoding,
                                                 hindsight_bytes_sink sink, void* user);

/* Fills `directions` with `pellets` of them. `spread` is a Spread with the shot's own half angle.
 */
HINDSIGHT_API int32_t hindsight_predict_pellets(int32_t encoding, const void* spread, size_t size,
                                                uint64_t seed, uint32_t actor_id,
                                                uint64_t command_id, const hindsight_vec3* aim,
                                                uint32_t pellets, hindsight_vec3* directions);

/* ---- Saving a level */

/* Gives `sink` a Level as the bytes of a content folder's levels/NAME.hslevel. It is checked when
 * it is loaded. */
HINDSIGHT_API int32_t hindsight_pack_level(int32_t encoding, const void* level, size_t size,
                                           hindsight_bytes_sink sink, void* user);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* HINDSIGHT_HINDSIGHT_H_ */
