// The text form of an FBX file, which exporters call ASCII.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "service/content/fbx/fbx_record.h"

namespace hindsight {

// The file's records are the children of the one returned.
absl::StatusOr<FbxRecord> ParseTextFbx(absl::string_view text);

// T is float or int32_t.
template <typename T>
absl::StatusOr<std::vector<T>> UnpackTextArray(const FbxArray& array);

}  // namespace hindsight
