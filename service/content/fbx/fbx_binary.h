// The binary form of an FBX file.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "service/content/fbx/fbx_record.h"

namespace hindsight {

inline constexpr absl::string_view kBinaryFbxMagic = "Kaydara FBX Binary";

// The file's records are the children of the one returned.
absl::StatusOr<FbxRecord> ParseBinaryFbx(absl::string_view bytes);

// T is float or int32_t.
template <typename T>
absl::StatusOr<std::vector<T>> UnpackBinaryArray(const FbxArray& array);

}  // namespace hindsight
