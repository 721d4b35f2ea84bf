// The C API: cosmetics, their packets, and predicting spread.
#include "client_sdk/src/c/c_support.h"
#include "hindsight/cosmetic_packets.h"
#include "hindsight/prediction.h"

namespace hindsight::sdk::c {

extern "C" {

int32_t hindsight_get_shot(hindsight_match* match, uint32_t index, hindsight_shot* shot,
                           size_t struct_size) {
  return Guard({match, shot}, [&] {
    ASSIGN_OR_RETURN(const auto* found_shot, ItemAt(match->result.cosmetics().shots(), index));
    return WriteStruct(
        {found_shot->command_id(), found_shot->shooter_id(), found_shot->impacts_only() ? 1U : 0U,
         Count(found_shot->impacts()), Count(found_shot->misses()), found_shot->cue().c_str(),
         ToC(found_shot->origin()), found_shot->recoil().pitch_degrees(),
         found_shot->recoil().yaw_degrees(), found_shot->recoil().recovery_degrees_per_second()},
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

int32_t hindsight_get_flight(hindsight_match* match, uint32_t index, hindsight_flight* flight,
                             size_t struct_size) {
  return Guard({match, flight}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().flights(), index));
    return WriteStruct(
        {found->projectile_id(), found->kind(), found->owner_id(), found->carrier_id(),
         found->cue().c_str(), found->time_us(), ToC(found->position()), ToC(found->velocity()),
         ToC(found->acceleration()), found->drag(), found->hitbox().c_str()},
        flight, struct_size);
  });
}

int32_t hindsight_get_detonation(hindsight_match* match, uint32_t index,
                                 hindsight_detonation* detonation, size_t struct_size) {
  return Guard({match, detonation}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().detonations(), index));
    return WriteStruct({found->command_id(), found->source_id(), found->cue().c_str(),
                        found->time_us(), ToC(found->center()), found->radius()},
                       detonation, struct_size);
  });
}

int32_t hindsight_get_area(hindsight_match* match, uint32_t index, hindsight_area* area,
                           size_t struct_size) {
  return Guard({match, area}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().areas(), index));
    return WriteStruct(
        {found->area_id(), found->owner_id(), found->ended() ? 1U : 0U, found->cue().c_str(),
         found->time_us(), found->ends_us(), ToC(found->center()), found->radius()},
        area, struct_size);
  });
}

int32_t hindsight_get_reaction(hindsight_match* match, uint32_t index, hindsight_reaction* reaction,
                               size_t struct_size) {
  return Guard({match, reaction}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().reactions(), index));
    return WriteStruct(
        {found->actor_id(), found->source_id(), found->tag().c_str(), ToC(found->direction())},
        reaction, struct_size);
  });
}

int32_t hindsight_get_death(hindsight_match* match, uint32_t index, hindsight_death* death,
                            size_t struct_size) {
  return Guard({match, death}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.cosmetics().deaths(), index));
    return WriteStruct(
        {found->actor_id(), found->life(), found->killer_id(), Count(found->assist_ids()),
         found->weapon().c_str(), found->assist_ids().data()},
        death, struct_size);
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
