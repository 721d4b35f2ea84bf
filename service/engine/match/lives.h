#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/engine/state/world.h"

namespace hindsight {

// A frame's deaths, despawns and spawns.
void ApplyLives(World& world, const v1::Frame& frame);

// Frees the slots of lives that no rewind can reach any more.
void ForgetLeavers(World& world);

// Of the poses and lives kept.
size_t MemoryBytes(const World& world);
void FailForMemory(World& world);

void AddProblem(v1::FrameResult& result, v1::Problem::Kind kind, uint32_t actor_id,
                std::string detail);

}  // namespace hindsight
