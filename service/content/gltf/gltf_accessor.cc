#include "service/content/gltf/gltf_accessor.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "service/base/status_macros.h"

namespace hindsight {
namespace {

// Three corners for each of the most triangles that a level may have.
constexpr size_t kMaxElements = 60'000'000;

absl::Status BadAccessor(int index, absl::string_view fault) {
  return absl::InvalidArgumentError(absl::StrCat("it is damaged: accessor ", index, " ", fault));
}

// How some elements lie in a buffer view.
struct Layout {
  int view = 0;
  size_t offset = 0;
  size_t count = 0;
  int width = 1;
  int component_type = 0;
  bool is_normalized = false;
};

template <typename Stored, typename Number>
absl::Status CopyNumbers(GltfFile& file, const Layout& layout, std::vector<Number>& out) {
  ASSIGN_OR_RETURN(const std::string_view bytes, file.View(layout.view));
  const size_t element_bytes = layout.width * sizeof(Stored);
  const size_t stride = std::max(file.model().bufferViews[layout.view].byteStride, element_bytes);
  if (layout.count == 0) return absl::OkStatus();
  if (layout.offset > bytes.size() ||
      (layout.count - 1) * stride + element_bytes > bytes.size() - layout.offset) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is damaged: buffer view ", layout.view, " is too short for an accessor"));
  }
  out.reserve(layout.count * layout.width);
  for (size_t element = 0; element < layout.count; ++element) {
    for (int part = 0; part < layout.width; ++part) {
      Stored stored;
      std::memcpy(&stored, &bytes[layout.offset + element * stride + part * sizeof(Stored)],
                  sizeof(Stored));
      out.push_back(static_cast<Number>(stored));  // NOLINT(bugprone-signed-char-misuse): a number
    }
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
    constexpr auto kOne = static_cast<Number>(std::numeric_limits<Stored>::max());
    if (layout.is_normalized) {
      for (Number& number : out) number = std::max<Number>(number / kOne, -1);
    }
  }
  return absl::OkStatus();
}

template <typename Number>
absl::Status ReadLayout(GltfFile& file, const Layout& layout, std::vector<Number>& out) {
  switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return CopyNumbers<uint8_t>(file, layout, out);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return CopyNumbers<uint16_t>(file, layout, out);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return CopyNumbers<uint32_t>(file, layout, out);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return CopyNumbers<int8_t>(file, layout, out);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return CopyNumbers<int16_t>(file, layout, out);
    default:
      break;
  }
  if constexpr (std::is_floating_point_v<Number>) {
    if (layout.component_type == TINYGLTF_COMPONENT_TYPE_FLOAT) {
      return CopyNumbers<float>(file, layout, out);
    }
  }
  return absl::InvalidArgumentError(absl::StrCat("it is damaged: the component type ",
                                                 layout.component_type, " is out of place"));
}

template <typename Number>
absl::Status ApplySparse(GltfFile& file, int index, Layout layout, std::vector<Number>& numbers) {
  const auto& sparse = file.model().accessors[index].sparse;
  const size_t count = layout.count;
  layout.count = static_cast<size_t>(sparse.count);
  if (layout.count > count) return BadAccessor(index, "replaces more elements than it has");
  layout.view = sparse.values.bufferView;
  layout.offset = static_cast<size_t>(sparse.values.byteOffset);
  std::vector<Number> values;
  RETURN_IF_ERROR(ReadLayout(file, layout, values));
  std::vector<uint32_t> places;
  RETURN_IF_ERROR(ReadLayout(file,
                             {.view = sparse.indices.bufferView,
                              .offset = static_cast<size_t>(sparse.indices.byteOffset),
                              .count = layout.count,
                              .component_type = sparse.indices.componentType},
                             places));
  const size_t width = layout.width;
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= count) return BadAccessor(index, "replaces an element that it does not have");
    std::copy_n(&values[i * width], width, &numbers[places[i] * width]);
  }
  return absl::OkStatus();
}

template <typename Number>
absl::StatusOr<std::vector<Number>> ReadNumbers(GltfFile& file, int index, int width) {
  ASSIGN_OR_RETURN(const auto* accessor, ItemAt(file.model().accessors, index, "accessor"));
  if (tinygltf::GetNumComponentsInType(accessor->type) != width) {
    return BadAccessor(index, "has the wrong type");
  }
  if (accessor->count > kMaxElements) return BadAccessor(index, "has too many elements");
  const Layout layout{accessor->bufferView,    accessor->byteOffset, accessor->count, width,
                      accessor->componentType, accessor->normalized};
  std::vector<Number> numbers;
  if (layout.view >= 0) {
    RETURN_IF_ERROR(ReadLayout(file, layout, numbers));
  } else if (accessor->sparse.isSparse) {
    numbers.resize(layout.count * width);
  } else {
    // glTF would have zeros here, but this is how an extension that is not read leaves it.
    return BadAccessor(index, "has no data");
  }
  if (accessor->sparse.isSparse) RETURN_IF_ERROR(ApplySparse(file, index, layout, numbers));
  return numbers;
}

absl::StatusOr<GltfTriangles> ReadDraco(GltfFile& file, const tinygltf::Value& extension,
                                        int position_accessor) {
  absl::Status damaged = absl::InvalidArgumentError(
      "it is damaged: KHR_draco_mesh_compression data cannot be decompressed");
  if (!extension.Has("bufferView") || !extension.Has("attributes") ||
      !extension.Get("attributes").Has("POSITION")) {
    return damaged;
  }
  ASSIGN_OR_RETURN(const auto* stated,
                   ItemAt(file.model().accessors, position_accessor, "accessor"));
  ASSIGN_OR_RETURN(const std::string_view bytes,
                   file.View(extension.Get("bufferView").GetNumberAsInt()));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return damaged;
  const draco::Mesh& mesh = *decoded.value();
  const draco::PointAttribute* positions =
      mesh.GetAttributeByUniqueId(extension.Get("attributes").Get("POSITION").GetNumberAsInt());
  if (positions == nullptr || positions->num_components() != 3) return damaged;

  GltfTriangles triangles;
  triangles.positions.resize(size_t{mesh.num_points()} * 3);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    positions->ConvertValue<float, 3>(positions->mapped_index(point),
                                      &triangles.positions[size_t{point.value()} * 3]);
  }
  if (stated->normalized && !positions->normalized()) {
    const int bits = 8 * tinygltf::GetComponentSizeInBytes(stated->componentType);
    const bool is_signed = stated->componentType == TINYGLTF_COMPONENT_TYPE_BYTE ||
                           stated->componentType == TINYGLTF_COMPONENT_TYPE_SHORT;
    const float one = std::ldexp(1.0F, is_signed ? bits - 1 : bits) - 1;
    for (float& number : triangles.positions) number = std::max(number / one, -1.0F);
  }
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face))
      triangles.indices.push_back(corner.value());
  }
  return triangles;
}

std::vector<uint32_t> AsTriangleList(std::vector<uint32_t> indices, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLES) {
    indices.resize(indices.size() / 3 * 3);
    return indices;
  }
  std::vector<uint32_t> list;
  for (size_t i = 0; i + 2 < indices.size(); ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {indices[0], indices[i + 1], indices[i + 2]});
    } else {
      // Every other triangle of a strip runs the other way round.
      list.insert(list.end(), {indices[i + i % 2], indices[i + 1 - i % 2], indices[i + 2]});
    }
  }
  return list;
}

absl::StatusOr<GltfTriangles> ReadPlain(GltfFile& file, const tinygltf::Primitive& primitive,
                                        int position_accessor) {
  GltfTriangles triangles;
  ASSIGN_OR_RETURN(triangles.positions, ReadFloats(file, position_accessor, 3));
  std::vector<uint32_t> indices;
  if (primitive.indices >= 0) {
    ASSIGN_OR_RETURN(indices, ReadNumbers<uint32_t>(file, primitive.indices, 1));
  } else {
    indices.resize(triangles.positions.size() / 3);
    std::iota(indices.begin(), indices.end(), 0);
  }
  triangles.indices = AsTriangleList(std::move(indices), primitive.mode);
  return triangles;
}

bool HasTriangles(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

}  // namespace

absl::StatusOr<std::vector<float>> ReadFloats(GltfFile& file, int accessor, int width) {
  return ReadNumbers<float>(file, accessor, width);
}

absl::StatusOr<GltfTriangles> ReadTriangles(GltfFile& file, const tinygltf::Primitive& primitive,
                                            const std::vector<double>& weights) {
  if (!HasTriangles(primitive)) return GltfTriangles{};
  if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is damaged: there is no mode ", primitive.mode));
  }
  const int position_accessor = primitive.attributes.at("POSITION");
  const auto draco = primitive.extensions.find("KHR_draco_mesh_compression");
  ASSIGN_OR_RETURN(GltfTriangles triangles, draco != primitive.extensions.end()
                                                ? ReadDraco(file, draco->second, position_accessor)
                                                : ReadPlain(file, primitive, position_accessor));
  const auto is_missing = [&](uint32_t index) { return index >= triangles.positions.size() / 3; };
  if (std::any_of(triangles.indices.begin(), triangles.indices.end(), is_missing)) {
    return BadAccessor(position_accessor, "has fewer vertices than its triangles use");
  }
  for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
    const auto moved = primitive.targets[target].find("POSITION");
    if (weights[target] == 0 || moved == primitive.targets[target].end()) continue;
    ASSIGN_OR_RETURN(const std::vector<float> offsets, ReadFloats(file, moved->second, 3));
    if (offsets.size() != triangles.positions.size()) {
      return BadAccessor(moved->second, "does not match the vertices that it morphs");
    }
    for (size_t i = 0; i < offsets.size(); ++i) {
      triangles.positions[i] += static_cast<float>(weights[target] * offsets[i]);
    }
  }
  return triangles;
}

uint64_t StatedTriangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  if (!HasTriangles(primitive)) return 0;
  const auto count_of = [&](int index) -> uint64_t {
    const auto accessor = ItemAt(model.accessors, index, "accessor");
    return accessor.ok() ? std::min((*accessor)->count, kMaxElements + 3) : 0;
  };
  const uint64_t corners =
      count_of(primitive.indices >= 0 ? primitive.indices : primitive.attributes.at("POSITION"));
  return primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners;
}

}  // namespace hindsight
