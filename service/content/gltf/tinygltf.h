// tinygltf, under a name of our own. Debian's libdraco exports another copy of it, which the loader
// would bind in its place, and which crashes on our files. A game may well have a third.
#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE

#include <nlohmann/json.hpp>

#define tinygltf hindsight_tinygltf  // NOLINT(readability-identifier-naming): a namespace
#include <tiny_gltf.h>
#undef tinygltf

namespace hindsight {
namespace tinygltf = ::hindsight_tinygltf;  // NOLINT(misc-unused-alias-decls)
}  // namespace hindsight
