// The C API: what has changed in actors and pools.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {

extern "C" {

int32_t hindsight_get_change(hindsight_match* match, uint32_t index, hindsight_change* change,
                             size_t struct_size) {
  return Guard({match, change}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.changes(), index));
    return WriteStruct(
        {found->actor_id(), found->life(), Count(found->attributes()), Count(found->tags()),
         Count(found->items()), Count(found->effects()),
         found->has_equipped() ? found->equipped().c_str() : nullptr, Count(found->actions())},
        change, struct_size);
  });
}

int32_t hindsight_get_attribute(hindsight_match* match, uint32_t change, uint32_t index,
                                hindsight_attribute* attribute, size_t struct_size) {
  return Guard({match, attribute}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.changes(), change));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->attributes(), index));
    return WriteStruct({found->attribute().c_str(), found->value()}, attribute, struct_size);
  });
}

int32_t hindsight_get_tag(hindsight_match* match, uint32_t change, uint32_t index,
                          hindsight_tag* tag, size_t struct_size) {
  return Guard({match, tag}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.changes(), change));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->tags(), index));
    return WriteStruct({found->tag().c_str(), found->count()}, tag, struct_size);
  });
}

int32_t hindsight_get_item(hindsight_match* match, uint32_t change, uint32_t index,
                           hindsight_item* item, size_t struct_size) {
  return Guard({match, item}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.changes(), change));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->items(), index));
    return WriteStruct(ToC(*found), item, struct_size);
  });
}

int32_t hindsight_get_effect(hindsight_match* match, uint32_t change, uint32_t index,
                             hindsight_effect* effect, size_t struct_size) {
  return Guard({match, effect}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.changes(), change));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->effects(), index));
    return WriteStruct({found->handle(), found->effect().c_str(), found->stacks(),
                        found->has_ends_us() ? 0U : 1U, found->ends_us()},
                       effect, struct_size);
  });
}

int32_t hindsight_get_grant(hindsight_match* match, uint32_t change, uint32_t index,
                            hindsight_grant* grant, size_t struct_size) {
  return Guard({match, grant}, [&] {
    ASSIGN_OR_RETURN(const auto* owner, ItemAt(match->result.changes(), change));
    ASSIGN_OR_RETURN(const auto* found, ItemAt(owner->actions(), index));
    return WriteStruct({found->action().c_str(), found->granted() ? 1U : 0U}, grant, struct_size);
  });
}

int32_t hindsight_get_pool(hindsight_match* match, uint32_t index, hindsight_pool* pool,
                           size_t struct_size) {
  return Guard({match, pool}, [&] {
    ASSIGN_OR_RETURN(const auto* found, ItemAt(match->result.pools(), index));
    return WriteStruct({found->pool().c_str(), found->left()}, pool, struct_size);
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
