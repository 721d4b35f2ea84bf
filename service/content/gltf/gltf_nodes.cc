#include "service/content/gltf/gltf_nodes.h"

#include <array>
#include <span>

#include "service/base/status_macros.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// A node's translation, rotation and scale.
struct NodeParts {
  std::array<float, 3> translation = {0, 0, 0};
  std::array<float, 4> rotation = {0, 0, 0, 1};
  std::array<float, 3> scale = {1, 1, 1};

  // In single precision, which level hashes depend on.
  Affine ToAffine() const {
    const auto [x, y, z, w] = rotation;
    const auto axis = [](float size, float a, float b, float c) {
      return Vec3{a * size, b * size, c * size};
    };
    return {{axis(scale[0], 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
             axis(scale[1], 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
             axis(scale[2], 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y))},
            {translation[0], translation[1], translation[2]}};
  }
};

// False if the node gives it with the wrong length.
bool CopyIfGiven(const std::vector<double>& given, std::span<float> out) {
  if (given.size() != out.size()) return given.empty();
  std::transform(given.begin(), given.end(), out.begin(),
                 [](double number) { return static_cast<float>(number); });
  return true;
}

std::optional<Affine> LocalPlacement(const tinygltf::Node& node) {
  if (std::array<float, 16> m = {}; !node.matrix.empty()) {
    if (!CopyIfGiven(node.matrix, m)) return std::nullopt;
    return AffineOfColumns(m.data());
  }
  NodeParts parts;
  if (!CopyIfGiven(node.translation, parts.translation) ||
      !CopyIfGiven(node.rotation, parts.rotation) || !CopyIfGiven(node.scale, parts.scale)) {
    return std::nullopt;
  }
  return parts.ToAffine();
}

const nlohmann::json* InstanceAttributes(const GltfFile& file, int node) {
  const auto* extension =
      FindExtension(file.json().at("nodes").at(node), "EXT_mesh_gpu_instancing");
  return extension != nullptr ? &extension->at("attributes") : nullptr;
}

}  // namespace

std::string DescribeNode(const tinygltf::Model& model, int node) {
  const std::string& name = model.nodes[node].name;
  return absl::StrCat("node ", name.empty() ? absl::StrCat(node) : Quoted(name));
}

absl::StatusOr<std::vector<PlacedNode>> PlaceNodes(const tinygltf::Model& model) {
  std::vector<PlacedNode> placed;
  if (model.scenes.empty()) {
    return absl::InvalidArgumentError("it has no scene, and so no triangles");
  }
  ASSIGN_OR_RETURN(const auto* scene,
                   ItemAt(model.scenes, std::max(model.defaultScene, 0), "scene"));
  // glTF gives a node one parent, but some exporters share nodes.
  constexpr size_t kMaxRepeats = 100'000;
  const auto add = [&](const std::vector<int>& children, int parent) -> absl::Status {
    for (const int child : children) {
      ASSIGN_OR_RETURN(const auto* node, ItemAt(model.nodes, child, "node"));
      const std::optional<Affine> local = LocalPlacement(*node);
      if (!local || placed.size() > model.nodes.size() + kMaxRepeats) {
        return absl::InvalidArgumentError(
            absl::StrCat("it is damaged: ", DescribeNode(model, child),
                         local ? " is inside itself" : " has a transform of the wrong length"));
      }
      placed.push_back({child, parent, parent < 0 ? *local : placed[parent].placement * *local});
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(add(scene->nodes, -1));
  for (int i = 0; i < std::ssize(placed); ++i) {
    RETURN_IF_ERROR(add(model.nodes[placed[i].node].children, i));
  }
  return placed;
}

uint64_t StatedInstances(const GltfFile& file, int node) {
  const nlohmann::json* attributes = InstanceAttributes(file, node);
  if (attributes == nullptr || attributes->empty()) return 1;
  // A missing accessor is reported when the instances are read.
  const auto accessor = ItemAt(file.model().accessors, attributes->front(), "accessor");
  return accessor.ok() ? std::min<uint64_t>((*accessor)->count, UINT32_MAX) : 1;
}

absl::StatusOr<std::vector<Affine>> PlaceInstances(GltfAccessors& accessors,
                                                   const PlacedNode& placed) {
  const GltfFile& file = accessors.file();
  const nlohmann::json* attributes = InstanceAttributes(file, placed.node);
  if (attributes == nullptr) return std::vector{placed.placement};
  const uint64_t count = StatedInstances(file, placed.node);
  // Empty if the instances do not have it.
  const auto read = [&](const char* name, int width) -> absl::StatusOr<std::span<const float>> {
    if (!attributes->contains(name)) return std::span<const float>();
    ASSIGN_OR_RETURN(const std::span<const float> numbers,
                     accessors.Floats(attributes->at(name), width));
    if (numbers.size() == count * width) return numbers;
    return absl::InvalidArgumentError(absl::StrCat("it is damaged: the instances of ",
                                                   DescribeNode(file.model(), placed.node),
                                                   " differ in number"));
  };
  ASSIGN_OR_RETURN(const std::span<const float> translations, read("TRANSLATION", 3));
  ASSIGN_OR_RETURN(const std::span<const float> rotations, read("ROTATION", 4));
  ASSIGN_OR_RETURN(const std::span<const float> scales, read("SCALE", 3));
  // Instances that differ only in colour are all in one place.
  if (count > 0 && translations.empty() && rotations.empty() && scales.empty()) {
    return std::vector{placed.placement};
  }
  std::vector<Affine> placements;
  placements.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    NodeParts parts;
    if (!translations.empty()) std::copy_n(&translations[i * 3], 3, parts.translation.begin());
    if (!rotations.empty()) std::copy_n(&rotations[i * 4], 4, parts.rotation.begin());
    if (!scales.empty()) std::copy_n(&scales[i * 3], 3, parts.scale.begin());
    placements.push_back(placed.placement * parts.ToAffine());
  }
  return placements;
}

}  // namespace hindsight
