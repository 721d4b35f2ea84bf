// The C API: verdicts, and the answers in them.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {
namespace {

hindsight_hitbox ToHitbox(const v1::QueryAnswer::PosedHitbox& posed) {
  hindsight_hitbox hitbox = {
      .name = posed.name().c_str(), .zone = posed.zone().c_str(), .rotation = {0, 0, 0, 1}};
  if (posed.has_box()) {
    const v1::Quat& rotation = posed.box().rotation();
    hitbox.shape = HINDSIGHT_BOX;
    hitbox.center = ToC(posed.box().center());
    hitbox.half_extents = ToC(posed.box().half_extents());
    hitbox.rotation = {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
    return hitbox;
  }
  const bool is_sphere = posed.has_sphere();
  const hindsight_vec3 a = ToC(is_sphere ? posed.sphere().center() : posed.capsule().a());
  const hindsight_vec3 b = is_sphere ? a : ToC(posed.capsule().b());
  hitbox.shape = is_sphere ? HINDSIGHT_SPHERE : HINDSIGHT_CAPSULE;
  hitbox.center = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
  hitbox.a = a;
  hitbox.b = b;
  hitbox.radius = is_sphere ? posed.sphere().radius() : posed.capsule().radius();
  return hitbox;
}

}  // namespace

extern "C" {

int32_t hindsight_get_verdict(hindsight_match* match, uint32_t index, hindsight_verdict* verdict,
                              size_t struct_size) {
  return Guard({match, verdict}, [&] {
    ASSIGN_OR_RETURN(const v1::Verdict* found, ItemAt(match->result.verdicts(), index));
    hindsight_verdict whole = {
        .command_id = found->command_id(),
        .outcome = found->outcome(),
        .rewind_limit = found->rewind().limit(),
        .asked_us = found->rewind().asked_us(),
        .used_us = found->rewind().used_us(),
        .ammo_left = found->has_ammo_left() ? int64_t{found->ammo_left()} : -1,
        .detail = found->detail().c_str(),
        .half_angle_degrees = found->half_angle_degrees(),
        .pool_left = found->has_pool_left() ? int64_t{found->pool_left()} : -1,
        .found_count = Count(found->query().found()),
        .hitbox_count = Count(found->query().hitboxes()),
        .hitbox_life = found->query().life(),
        .clear = found->query().clear() ? 1U : 0U};
    if (found->has_saved()) {
      // A second call leaves the first one's pointer valid.
      const std::string& saved =
          match->saved_actors.emplace(index, found->saved().SerializeAsString()).first->second;
      whole.saved = saved.data();
      whole.saved_size = saved.size();
    }
    return WriteStruct(whole, verdict, struct_size);
  });
}

int32_t hindsight_get_found(hindsight_match* match, uint32_t verdict, uint32_t index,
                            hindsight_found* found, size_t struct_size) {
  return Guard({match, found}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.verdicts(), verdict));
    ASSIGN_OR_RETURN(const auto* answer, ItemAt(owner->query().found(), index));
    return WriteStruct(
        {answer->actor_id(), answer->life(), answer->hitbox().c_str(), answer->surface().c_str(),
         ToC(answer->point()), ToC(answer->normal()), answer->distance()},
        found, struct_size);
  });
}

int32_t hindsight_get_hitbox(hindsight_match* match, uint32_t verdict, uint32_t index,
                             hindsight_hitbox* hitbox, size_t struct_size) {
  return Guard({match, hitbox}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.verdicts(), verdict));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->query().hitboxes(), index));
    return WriteStruct(ToHitbox(*found), hitbox, struct_size);
  });
}

int32_t hindsight_get_taken(hindsight_match* match, uint32_t verdict, hindsight_item* item,
                            size_t struct_size) {
  return Guard({match, item}, [&] {
    ASSIGN_OR_RETURN(const v1::Verdict* found, ItemAt(match->result.verdicts(), verdict));
    if (!found->has_taken()) return absl::NotFoundError("this verdict took no item");
    return WriteStruct(ToC(found->taken()), item, struct_size);
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
