// The YAML file beside a level or a character. `Import` is LevelImport or CharacterImport.
#pragma once

#include <filesystem>

#include "service/base/status_macros.h"
#include "service/content/affine.h"
#include "service/content/levels/level_file.h"
#include "service/content/message_reader.h"

namespace hindsight {

inline constexpr uint32_t kMeshSettingsFormatVersion = 1;

inline absl::Status FaultInFile(const std::filesystem::path& path, absl::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", message));
}

template <typename T>
absl::StatusOr<T> InFile(const std::filesystem::path& path, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return FaultInFile(path, result.status().message());
}

template <typename Import>
struct MeshSettings {
  Import import;
  // The mesh's own path if it has no settings.
  std::filesystem::path file;
};

template <typename Import>
absl::StatusOr<MeshSettings<Import>> LoadMeshSettings(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const auto files, FilesBeside(path, {".yaml", ".yml"}));
  if (files.empty()) return MeshSettings<Import>{.file = path};
  if (files.size() > 1) {
    return FaultInFile(path, absl::StrCat("both ", files[0].string(), " and ", files[1].string(),
                                          " say how to read it"));
  }
  MeshSettings<Import> settings{.file = files.front()};
  RETURN_IF_ERROR(LoadMessage(settings.file, settings.import, OnlyComments::kIsEmptyMap));
  if (settings.import.format_version() > kMeshSettingsFormatVersion) {
    return FaultInFile(settings.file,
                       absl::StrCat("format_version: this release reads formats up to ",
                                    kMeshSettingsFormatVersion));
  }
  return settings;
}

// From the file's units and axes to the game's. An error is a mistake in the settings.
absl::StatusOr<Affine> ToGameSpace(double scale,
                                   const google::protobuf::RepeatedPtrField<std::string>& axes);
template <typename Import>
absl::StatusOr<Affine> ToGameSpace(const Import& import) {
  return ToGameSpace(import.has_scale() ? import.scale() : 1, import.axes());
}

}  // namespace hindsight
