// The numbers of a glTF file, however they are stored: strided, sparse, quantised or by Draco.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/gltf/gltf_file.h"

namespace hindsight {

// `width` numbers for each element, which the accessor's type must have.
absl::StatusOr<std::vector<float>> ReadFloats(GltfFile& file, int accessor, int width);

// The positions of a primitive, and three indices of them for each triangle.
struct GltfTriangles {
  std::vector<float> positions;
  std::vector<uint32_t> indices;
};

// Points and lines give nothing. `weights` are those of the primitive's morph targets.
absl::StatusOr<GltfTriangles> ReadTriangles(GltfFile& file, const tinygltf::Primitive& primitive,
                                            const std::vector<double>& weights);

// About as many as ReadTriangles would give, without reading anything.
uint64_t StatedTriangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

}  // namespace hindsight
