#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "service/content/problems.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// A CharacterFinder that reads the nearest `characters/` beside one of the folders that a ruleset
// is in.
absl::StatusOr<std::shared_ptr<const Character>> FindCharacterNear(
    const std::filesystem::path& ruleset, const v1::PinnedCharacter& wanted);

// Reads a ruleset with its includes and tables. An error has every mistake, each with its file and
// line. The first finds its characters as above.
absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         Warnings* warnings = nullptr);
absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         CharacterFinder find_character,
                                                         Warnings* warnings);

}  // namespace hindsight
