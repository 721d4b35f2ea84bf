#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "service/content/gltf/tinygltf.h"

namespace hindsight {

inline constexpr std::string_view kGlbMagic = "glTF";
// For a mesh file, and for each of its buffers.
inline constexpr size_t kMaxMeshMebibytes = 2048;

// A glTF 2 file's structure, from tinygltf, and its bytes. Buffers are read and decompressed only
// when asked for, and images never are.
class GltfFile {
 public:
  // `bytes` are a .gltf or .glb file, and `folder` has its buffers. UNIMPLEMENTED for glTF 1.
  static absl::StatusOr<GltfFile> Parse(std::string bytes, std::filesystem::path folder);

  // Its indices have not been checked: look them up with ItemAt.
  const tinygltf::Model& model() const { return model_; }
  // For extensions, of which tinygltf drops empty values. A value of the wrong type throws.
  const nlohmann::json& json() const { return json_; }

  // The other files that it is read from, relative to its folder.
  std::vector<std::filesystem::path> BufferFiles() const;

  // The bytes of a buffer view, which last as long as this does.
  absl::StatusOr<std::string_view> View(int index);

 private:
  GltfFile() = default;
  absl::Status ParseJson(std::string_view bytes);
  absl::StatusOr<std::string_view> Buffer(int index);
  absl::StatusOr<std::string_view> Slice(int buffer, size_t offset, size_t length);
  absl::StatusOr<std::string> Decompress(const nlohmann::json& meshopt);

  tinygltf::Model model_;
  nlohmann::json json_;
  std::filesystem::path folder_;
  // By index. A .glb file's own buffer is there from the start.
  std::map<int, std::string> buffers_;
  std::map<int, std::string> decompressed_views_;
  size_t decompressed_bytes_ = 0;
};

template <typename T>
absl::StatusOr<const T*> ItemAt(const std::vector<T>& list, int index, absl::string_view kind) {
  if (index >= 0 && index < std::ssize(list)) return &list[index];
  return absl::InvalidArgumentError(absl::StrCat("it is damaged: there is no ", kind, " ", index));
}

// The extension of this name on a JSON object. Null if it has none.
const nlohmann::json* FindExtension(const nlohmann::json& owner, const char* name);

// For what a wrong type or a missing key in json() has thrown.
absl::Status DamagedJson(const nlohmann::json::exception& error);

}  // namespace hindsight
