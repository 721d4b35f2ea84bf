// The C API: results, cosmetic packets and prediction.
#include "absl/strings/str_cat.h"
#include "client_sdk/src/c/c_support.h"
#include "hindsight/cosmetic_packets.h"
#include "hindsight/prediction.h"

namespace hindsight::sdk::c {
namespace {

template <typename T>
absl::StatusOr<const T*> ItemAt(const google::protobuf::RepeatedPtrField<T>& list, uint32_t index) {
  if (index < static_cast<uint32_t>(list.size())) return &list[static_cast<int>(index)];
  return absl::OutOfRangeError(
      absl::StrCat("the index is ", index, ", and there are ", list.size()));
}

uint32_t Count(const auto& list) { return list.size(); }

// Encodes into a buffer that the match owns. Unchanged bytes are left in place, so that a pointer
// from an earlier call stays valid.
absl::Status EncodeForCaller(int32_t encoding, const google::protobuf::Message& message,
                             std::string (&buffers)[2], const char** bytes, size_t* size) {
  std::string& buffer = buffers[encoding == HINDSIGHT_JSON ? 1 : 0];
  std::string encoded;
  RETURN_IF_ERROR(Encode(encoding, message, encoded));
  if (encoded != buffer) buffer = std::move(encoded);
  *bytes = buffer.c_str();
  *size = buffer.size();
  return absl::OkStatus();
}

}  // namespace

extern "C" {

int32_t hindsight_wait(hindsight_match* match, int64_t timeout_us, hindsight_result* result,
                       size_t struct_size) {
  bool arrived = false;
  const int32_t code = Guard({match, result}, [&] {
    ASSIGN_OR_RETURN(arrived,
                     match->match->Wait(match->result, std::chrono::microseconds(timeout_us)));
    if (!arrived) return absl::OkStatus();
    const v1::FrameResult& received = match->result;
    return WriteStruct({received.frame_index(), received.time_us(), Count(received.verdicts()),
                        Count(received.hits()), Count(received.damages()),
                        Count(received.cosmetics().shots()), Count(received.problems()),
                        Count(received.changes()), Count(received.cosmetics().actions())},
                       result, struct_size);
  });
  return code == HINDSIGHT_OK && !arrived ? HINDSIGHT_NOT_YET : code;
}

int32_t hindsight_get_verdict(hindsight_match* match, uint32_t index, hindsight_verdict* verdict,
                              size_t struct_size) {
  return Guard({match, verdict}, [&] {
    ASSIGN_OR_RETURN(const v1::Verdict* found, ItemAt(match->result.verdicts(), index));
    return WriteStruct(
        {found->command_id(), found->outcome(), found->rewind().limit(), found->rewind().asked_us(),
         found->rewind().used_us(), found->has_ammo_left() ? int64_t{found->ammo_left()} : -1,
         found->detail().c_str()},
        verdict, struct_size);
  });
}

int32_t hindsight_get_hit(hindsight_match* match, uint32_t index, hindsight_hit* hit,
                          size_t struct_size) {
  return Guard({match, hit}, [&] {
    ASSIGN_OR_RETURN(const v1::Hit* found, ItemAt(match->result.hits(), index));
    return WriteStruct(
        {found->command_id(), found->source_id(), found->target_id(), found->target_life(),
         static_cast<uint32_t>(found->cause()), found->pellet(), found->weapon().c_str(),
         found->hitbox().c_str(), found->zone().c_str(), ToC(found->point()), ToC(found->normal()),
         found->distance(), found->damage(), ToC(found->knockback())},
        hit, struct_size);
  });
}

int32_t hindsight_get_damage(hindsight_match* match, uint32_t index, hindsight_damage* damage,
                             size_t struct_size) {
  return Guard({match, damage}, [&] {
    ASSIGN_OR_RETURN(const v1::Damage* found, ItemAt(match->result.damages(), index));
    return WriteStruct(
        {found->command_id(), found->source_id(), found->target_id(), found->target_life(),
         static_cast<uint32_t>(found->cause()), found->fatal() ? 1U : 0U, found->weapon().c_str(),
         found->amount(), found->has_health_left() ? found->health_left() : -1,
         ToC(found->knockback())},
        damage, struct_size);
  });
}

int32_t hindsight_get_shot(hindsight_match* match, uint32_t index, hindsight_shot* shot,
                           size_t struct_size) {
  return Guard({match, shot}, [&] {
    ASSIGN_OR_RETURN(const auto* found_shot, ItemAt(match->result.cosmetics().shots(), index));
    return WriteStruct(
        {found_shot->command_id(), found_shot->shooter_id(), found_shot->impacts_only() ? 1U : 0U,
         Count(found_shot->impacts()), Count(found_shot->misses()), found_shot->cue().c_str(),
         ToC(found_shot->origin())},
        shot, struct_size);
  });
}

int32_t hindsight_get_impact(hindsight_match* match, uint32_t shot, uint32_t index,
                             hindsight_impact* impact, size_t struct_size) {
  return Guard({match, impact}, [&] {
    ASSIGN_OR_RETURN(const auto* found_shot, ItemAt(match->result.cosmetics().shots(), shot));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(found_shot->impacts(), index));
    return WriteStruct(
        {ToC(found->point()), ToC(found->normal()), found->surface().c_str(), found->actor_id()},
        impact, struct_size);
  });
}

int32_t hindsight_get_miss(hindsight_match* match, uint32_t shot, uint32_t index,
                           hindsight_vec3* end) {
  return Guard({match, end}, [&] {
    ASSIGN_OR_RETURN(const auto* found_shot, ItemAt(match->result.cosmetics().shots(), shot));
    ASSIGN_OR_RETURN(const v1::Vec3* miss, ItemAt(found_shot->misses(), index));
    return WriteStruct(ToC(*miss), end, sizeof *end);
  });
}

int32_t hindsight_get_action(hindsight_match* match, uint32_t index, hindsight_action* action,
                             size_t struct_size) {
  return Guard({match, action}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().actions(), index));
    return WriteStruct(
        {found->command_id(), found->actor_id(), found->phase(), found->action().c_str(),
         found->cue().c_str(), found->event().c_str(), found->combo_step(), found->time_us()},
        action, struct_size);
  });
}

int32_t hindsight_get_problem(hindsight_match* match, uint32_t index, hindsight_problem* problem,
                              size_t struct_size) {
  return Guard({match, problem}, [&] {
    ASSIGN_OR_RETURN(const v1::Problem* found, ItemAt(match->result.problems(), index));
    return WriteStruct({found->actor_id(), found->kind(), found->detail().c_str()}, problem,
                       struct_size);
  });
}

int32_t hindsight_get_result_message(hindsight_match* match, int32_t encoding, const char** bytes,
                                     size_t* size) {
  return Guard({match, bytes, size}, [&] {
    return EncodeForCaller(encoding, match->result, match->result_message, bytes, size);
  });
}

int32_t hindsight_get_stats_message(hindsight_match* match, int32_t encoding, const char** bytes,
                                    size_t* size) {
  return Guard({match, bytes, size}, [&] {
    return EncodeForCaller(encoding, match->match->stats(), match->stats_message, bytes, size);
  });
}

int32_t hindsight_pack_cosmetics(hindsight_match* match, uint32_t player_id, double units_per_meter,
                                 size_t max_packet_bytes, hindsight_relevance_test is_relevant,
                                 hindsight_bytes_sink sink, void* user) {
  return Guard({match, reinterpret_cast<const void*>(sink)}, [&] {
    PacketOptions options{player_id, units_per_meter};
    if (max_packet_bytes != 0) options.max_packet_bytes = max_packet_bytes;
    options.is_relevant = [&](const v1::Vec3* point, uint32_t actor_id) {
      const hindsight_vec3 plain = point != nullptr ? ToC(*point) : hindsight_vec3{};
      return is_relevant == nullptr ||
             is_relevant(user, point != nullptr ? &plain : nullptr, actor_id) != 0;
    };
    ASSIGN_OR_RETURN(const auto packets, PackCosmetics(match->result.cosmetics(), options));
    for (const std::string& packet : packets) sink(user, packet.data(), packet.size());
    return absl::OkStatus();
  });
}

int32_t hindsight_unpack_cosmetics(const void* packet, size_t size, double units_per_meter,
                                   int32_t encoding, hindsight_bytes_sink sink, void* user) {
  return Guard({packet, reinterpret_cast<const void*>(sink)}, [&] {
    v1::CosmeticBatch batch;
    std::string bytes;
    RETURN_IF_ERROR(
        UnpackCosmetics({static_cast<const char*>(packet), size}, units_per_meter, batch));
    RETURN_IF_ERROR(Encode(encoding, batch, bytes));
    sink(user, bytes.c_str(), bytes.size());
    return absl::OkStatus();
  });
}

int32_t hindsight_predict_pellets(int32_t encoding, const void* spread, size_t size, uint64_t seed,
                                  uint32_t actor_id, uint64_t command_id, const hindsight_vec3* aim,
                                  uint32_t pellets, hindsight_vec3* directions) {
  return Guard({aim, directions}, [&] {
    v1::Spread parsed;
    RETURN_IF_ERROR(Decode(encoding, spread, size, parsed));
    ASSIGN_OR_RETURN(const SpreadSampler sampler, SpreadSampler::Create(parsed));
    const auto drawn = sampler.Pellets({seed,
                                        actor_id,
                                        command_id,
                                        {aim->x, aim->y, aim->z},
                                        parsed.half_angle_degrees(),
                                        pellets});
    if (drawn.size() != pellets) {
      return absl::InvalidArgumentError("the aim, half angle or pellet count is malformed");
    }
    for (size_t i = 0; i < drawn.size(); ++i) {
      directions[i] = {drawn[i][0], drawn[i][1], drawn[i][2]};
    }
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
