#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "service/content/problems.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// Reads a ruleset with its includes and tables. An error has every mistake, each with its file and
// line. Characters come from the nearest `characters/` beside one of the folders that it is in.
absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         Warnings* warnings = nullptr);
absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         CharacterFinder find_character,
                                                         Warnings* warnings);

}  // namespace hindsight
