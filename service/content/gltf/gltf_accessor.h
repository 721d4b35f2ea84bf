#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/gltf/gltf_file.h"

namespace hindsight {

// The positions of a primitive, and its indices of them.
struct GltfVertices {
  std::span<const float> positions;
  std::vector<uint32_t> indices;
};

// The numbers of a glTF file, however they are stored: strided, sparse, quantised or by Draco.
// Spans last as long as this does.
class GltfAccessors {
 public:
  explicit GltfAccessors(GltfFile& file) : file_(file) {}

  // `width` numbers for each element, which the accessor's type must have.
  absl::StatusOr<std::span<const float>> Floats(int accessor, int width);

  // `weights` are those of the primitive's morph targets.
  absl::StatusOr<GltfVertices> Vertices(const tinygltf::Primitive& primitive,
                                        const std::vector<double>& weights);
  // The same, with three indices for each triangle. Points and lines give nothing.
  absl::StatusOr<GltfVertices> Triangles(const tinygltf::Primitive& primitive,
                                         const std::vector<double>& weights);

  // One of a primitive's attributes, such as WEIGHTS_0. Empty if it has none. Under Draco, whole
  // numbers may come as they are stored and not normalised.
  absl::StatusOr<std::span<const float>> Attribute(const tinygltf::Primitive& primitive,
                                                   const std::string& name, int width);

  const GltfFile& file() const { return file_; }

 private:
  template <typename Number>
  absl::StatusOr<std::vector<Number>> ReadNumbers(int index, int width);
  // Gives the attribute in place of positions.
  absl::StatusOr<GltfVertices> ReadDraco(const tinygltf::Value& extension, const std::string& name,
                                         int accessor, int width);
  absl::StatusOr<GltfVertices> ReadPlain(int position_accessor, int index_accessor);
  absl::StatusOr<std::span<const float>> Morph(std::span<const float> positions, int target,
                                               double weight);
  // Many accessors can lie over the same few bytes, so what is unpacked from them is limited.
  absl::Status Count(size_t numbers);

  GltfFile& file_;
  // By accessor and width, since many primitives may share one long list.
  std::map<std::pair<int, int>, std::vector<float>> floats_;
  // Positions that are no accessor's.
  std::deque<std::vector<float>> made_;
  size_t numbers_read_ = 0;
  // Of the accessors so far that have bytes for every element.
  size_t largest_count_ = 0;
};

// About as many as GltfAccessors::Triangles would give, without reading anything.
uint64_t StatedTriangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

}  // namespace hindsight
