// The C API: results, with their hits, damage and problems.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {
namespace {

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
    match->saved_actors.clear();
    const v1::FrameResult& received = match->result;
    const v1::CosmeticBatch& cosmetics = received.cosmetics();
    return WriteStruct({.frame_index = received.frame_index(),
                        .time_us = received.time_us(),
                        .verdict_count = Count(received.verdicts()),
                        .hit_count = Count(received.hits()),
                        .damage_count = Count(received.damages()),
                        .shot_count = Count(cosmetics.shots()),
                        .problem_count = Count(received.problems()),
                        .change_count = Count(received.changes()),
                        .action_count = Count(cosmetics.actions()),
                        .flight_count = Count(cosmetics.flights()),
                        .detonation_count = Count(cosmetics.detonations()),
                        .reaction_count = Count(cosmetics.reactions()),
                        .death_count = Count(cosmetics.deaths()),
                        .pool_count = Count(received.pools()),
                        .warning_count = Count(received.warnings()),
                        .state_digest = received.state_digest(),
                        .healing_count = Count(received.heals()),
                        .area_count = Count(cosmetics.areas())},
                       result, struct_size);
  });
  return code == HINDSIGHT_OK && !arrived ? HINDSIGHT_NOT_YET : code;
}

int32_t hindsight_get_hit(hindsight_match* match, uint32_t index, hindsight_hit* hit,
                          size_t struct_size) {
  return Guard({match, hit}, [&] {
    ASSIGN_OR_RETURN(const v1::Hit* found, ItemAt(match->result.hits(), index));
    return WriteStruct(
        {found->command_id(), found->source_id(), found->target_id(), found->target_life(),
         static_cast<uint32_t>(found->cause()), found->pellet(), found->weapon().c_str(),
         found->hitbox().c_str(), found->zone().c_str(), ToC(found->point()), ToC(found->normal()),
         found->distance(), found->damage(), ToC(found->knockback()), Count(found->factors())},
        hit, struct_size);
  });
}

int32_t hindsight_get_factor(hindsight_match* match, uint32_t hit, uint32_t index,
                             hindsight_factor* factor, size_t struct_size) {
  return Guard({match, factor}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.hits(), hit));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->factors(), index));
    return WriteStruct({found->name().c_str(), found->value(), found->damage_after()}, factor,
                       struct_size);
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
         ToC(found->knockback()), found->damage_type().c_str(), found->shielded()},
        damage, struct_size);
  });
}

int32_t hindsight_get_healing(hindsight_match* match, uint32_t index, hindsight_healing* healing,
                              size_t struct_size) {
  return Guard({match, healing}, [&] {
    ASSIGN_OR_RETURN(const v1::Healing* found, ItemAt(match->result.heals(), index));
    return WriteStruct(
        {found->command_id(), found->source_id(), found->target_id(), found->target_life(),
         found->weapon().c_str(), found->vital().c_str(), found->amount()},
        healing, struct_size);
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

int32_t hindsight_get_warning(hindsight_match* match, uint32_t index, hindsight_warning* warning,
                              size_t struct_size) {
  return Guard({match, warning}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.warnings(), index));
    return WriteStruct({found->kind(), found->detail().c_str()}, warning, struct_size);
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

int32_t hindsight_get_ready_message(hindsight_match* match, int32_t encoding, const char** bytes,
                                    size_t* size) {
  return Guard({match, bytes, size}, [&] {
    ASSIGN_OR_RETURN(const v1::MatchReady ready, match->match->WaitReady({}));
    return EncodeForCaller(encoding, ready, match->ready_message, bytes, size);
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
