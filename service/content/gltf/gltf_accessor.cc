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

bool HasTriangles(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

}  // namespace

absl::Status GltfAccessors::Count(size_t numbers) {
  constexpr size_t kMaxNumbers = 4 * kMaxElements;
  numbers_read_ += numbers;
  if (numbers_read_ <= kMaxNumbers) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("it unpacks to over ", kMaxNumbers, " numbers"));
}

template <typename Number>
absl::StatusOr<std::vector<Number>> GltfAccessors::ReadNumbers(int index, int width) {
  ASSIGN_OR_RETURN(const auto* accessor, ItemAt(file_.model().accessors, index, "accessor"));
  if (tinygltf::GetNumComponentsInType(accessor->type) != width) {
    return BadAccessor(index, "has the wrong type");
  }
  if (accessor->count > kMaxElements) return BadAccessor(index, "has too many elements");
  const Layout layout{accessor->bufferView,    accessor->byteOffset, accessor->count, width,
                      accessor->componentType, accessor->normalized};
  std::vector<Number> numbers;
  RETURN_IF_ERROR(Count(layout.count * width));
  // With no view it starts as zeros. That is right for a morph, which is as long as its mesh.
  constexpr size_t kMaxZerosAlone = 1 << 16;
  if (layout.view >= 0) {
    RETURN_IF_ERROR(ReadLayout(file_, layout, numbers));
    largest_count_ = std::max(largest_count_, layout.count);
  } else if (layout.count <= std::max(largest_count_, kMaxZerosAlone)) {
    numbers.resize(layout.count * width);
  } else {
    return BadAccessor(index, "has no data");
  }
  if (accessor->sparse.isSparse) RETURN_IF_ERROR(ApplySparse(file_, index, layout, numbers));
  return numbers;
}

absl::StatusOr<std::span<const float>> GltfAccessors::Floats(int accessor, int width) {
  const std::pair key(accessor, width);
  if (!floats_.contains(key)) {
    ASSIGN_OR_RETURN(std::vector<float> floats, ReadNumbers<float>(accessor, width));
    floats_[key] = std::move(floats);
  }
  return floats_[key];
}

absl::StatusOr<GltfVertices> GltfAccessors::ReadDraco(const tinygltf::Value& extension,
                                                      const std::string& name, int accessor,
                                                      int width) {
  absl::Status damaged = absl::InvalidArgumentError(
      "it is damaged: KHR_draco_mesh_compression data cannot be decompressed");
  if (!extension.Has("bufferView") || !extension.Has("attributes") ||
      !extension.Get("attributes").Has(name)) {
    return damaged;
  }
  ASSIGN_OR_RETURN(const auto* stated, ItemAt(file_.model().accessors, accessor, "accessor"));
  ASSIGN_OR_RETURN(const std::string_view bytes,
                   file_.View(extension.Get("bufferView").GetNumberAsInt()));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return damaged;
  const draco::Mesh& mesh = *decoded.value();
  const draco::PointAttribute* attribute =
      mesh.GetAttributeByUniqueId(extension.Get("attributes").Get(name).GetNumberAsInt());
  if (attribute == nullptr || attribute->num_components() != width) return damaged;

  RETURN_IF_ERROR(Count(width * (size_t{mesh.num_points()} + mesh.num_faces())));
  largest_count_ = std::max<size_t>(largest_count_, mesh.num_points());
  std::vector<float>& floats = made_.emplace_back(size_t{mesh.num_points()} * width);
  GltfVertices vertices{floats};
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    attribute->ConvertValue<float>(attribute->mapped_index(point), static_cast<int8_t>(width),
                                   &floats[size_t{point.value()} * width]);
  }
  if (stated->normalized && !attribute->normalized()) {
    const int bits = 8 * tinygltf::GetComponentSizeInBytes(stated->componentType);
    const bool is_signed = stated->componentType == TINYGLTF_COMPONENT_TYPE_BYTE ||
                           stated->componentType == TINYGLTF_COMPONENT_TYPE_SHORT;
    const float one = std::ldexp(1.0F, is_signed ? bits - 1 : bits) - 1;
    for (float& number : floats) number = std::max(number / one, -1.0F);
  }
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) {
      vertices.indices.push_back(corner.value());
    }
  }
  return vertices;
}

absl::StatusOr<std::span<const float>> GltfAccessors::Attribute(
    const tinygltf::Primitive& primitive, const std::string& name, int width) {
  if (!primitive.attributes.contains(name)) return std::span<const float>();
  const int accessor = primitive.attributes.at(name);
  const auto draco = primitive.extensions.find("KHR_draco_mesh_compression");
  if (draco == primitive.extensions.end() || !draco->second.Has("attributes") ||
      !draco->second.Get("attributes").Has(name)) {
    return Floats(accessor, width);
  }
  ASSIGN_OR_RETURN(const GltfVertices decoded, ReadDraco(draco->second, name, accessor, width));
  return decoded.positions;
}

absl::StatusOr<GltfVertices> GltfAccessors::ReadPlain(int position_accessor, int index_accessor) {
  // This is how an extension that is not read leaves a mesh.
  for (const int index : {position_accessor, index_accessor}) {
    const auto accessor = ItemAt(file_.model().accessors, index, "accessor");
    if (accessor.ok() && (*accessor)->bufferView < 0 && !(*accessor)->sparse.isSparse) {
      return BadAccessor(index, "has no data");
    }
  }
  GltfVertices vertices;
  ASSIGN_OR_RETURN(vertices.positions, Floats(position_accessor, 3));
  if (index_accessor >= 0) {
    ASSIGN_OR_RETURN(vertices.indices, ReadNumbers<uint32_t>(index_accessor, 1));
  } else {
    RETURN_IF_ERROR(Count(vertices.positions.size() / 3));
    vertices.indices.resize(vertices.positions.size() / 3);
    std::iota(vertices.indices.begin(), vertices.indices.end(), 0);
  }
  return vertices;
}

absl::StatusOr<std::span<const float>> GltfAccessors::Morph(std::span<const float> positions,
                                                            int target, double weight) {
  ASSIGN_OR_RETURN(const std::span<const float> offsets, Floats(target, 3));
  if (offsets.size() != positions.size()) {
    return BadAccessor(target, "does not match the vertices that it morphs");
  }
  RETURN_IF_ERROR(Count(positions.size()));
  std::vector<float>& moved = made_.emplace_back(positions.begin(), positions.end());
  for (size_t i = 0; i < moved.size(); ++i) moved[i] += static_cast<float>(weight * offsets[i]);
  return moved;
}

absl::StatusOr<GltfVertices> GltfAccessors::Vertices(const tinygltf::Primitive& primitive,
                                                     const std::vector<double>& weights) {
  if (!primitive.attributes.contains("POSITION")) return GltfVertices{};
  const int position_accessor = primitive.attributes.at("POSITION");
  const auto draco = primitive.extensions.find("KHR_draco_mesh_compression");
  ASSIGN_OR_RETURN(GltfVertices vertices,
                   draco != primitive.extensions.end()
                       ? ReadDraco(draco->second, "POSITION", position_accessor, 3)
                       : ReadPlain(position_accessor, primitive.indices));
  const auto is_missing = [&](uint32_t index) { return index >= vertices.positions.size() / 3; };
  if (std::ranges::any_of(vertices.indices, is_missing)) {
    return BadAccessor(position_accessor, "has fewer vertices than its triangles use");
  }
  for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
    const auto moved = primitive.targets[target].find("POSITION");
    if (weights[target] == 0 || moved == primitive.targets[target].end()) continue;
    ASSIGN_OR_RETURN(vertices.positions, Morph(vertices.positions, moved->second, weights[target]));
  }
  return vertices;
}

absl::StatusOr<GltfVertices> GltfAccessors::Triangles(const tinygltf::Primitive& primitive,
                                                      const std::vector<double>& weights) {
  if (!HasTriangles(primitive)) return GltfVertices{};
  if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is damaged: there is no mode ", primitive.mode));
  }
  ASSIGN_OR_RETURN(GltfVertices vertices, Vertices(primitive, weights));
  // Draco gives a list, even of what was a strip.
  const bool is_list = primitive.extensions.contains("KHR_draco_mesh_compression");
  vertices.indices = AsTriangleList(std::move(vertices.indices),
                                    is_list ? TINYGLTF_MODE_TRIANGLES : primitive.mode);
  return vertices;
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
