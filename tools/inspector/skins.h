// Characters as the page shows them.
#pragma once

#include <filesystem>
#include <optional>

#include "hindsight/v1/inspection.pb.h"
#include "service/engine/state/scene.h"

namespace hindsight {

// A recording has no meshes, so they come from the content folder. It warns of each that does not.
void AddSkins(const Rules& rules, const std::filesystem::path& content, v1::Inspection& inspection);

// By which side of a body has the hitboxes that are named left. Nothing if no body says.
std::optional<bool> IsLeftHanded(const Scene& scene, int64_t time_us);

}  // namespace hindsight
