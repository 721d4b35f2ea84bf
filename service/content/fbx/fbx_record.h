// The tree of records that an FBX file is, whether it is binary or text. Records point into the
// file's bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace hindsight {

// Left packed until it is wanted, since most of a file is normals and texture coordinates.
struct FbxArray {
  enum class Encoding : uint8_t { kText, kBinary, kDeflated };

  absl::string_view bytes;
  uint32_t count = 0;
  Encoding encoding = Encoding::kText;
  // In a binary file, the letter for the type of its elements.
  char type = 0;
};

using FbxValue = std::variant<int64_t, float, absl::string_view, FbxArray>;

struct FbxRecord {
  absl::string_view name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  std::vector<std::reference_wrapper<const FbxRecord>> Children(absl::string_view wanted) const {
    std::vector<std::reference_wrapper<const FbxRecord>> found;
    for (const FbxRecord& child : children) {
      if (child.name == wanted) found.emplace_back(child);
    }
    return found;
  }

  // The first of that name, or else an empty record.
  const FbxRecord& Child(absl::string_view wanted) const {
    static const auto& none = *new FbxRecord;
    const auto found = std::ranges::find(children, wanted, &FbxRecord::name);
    return found == children.end() ? none : *found;
  }

  // Nothing if there is no such value, or it has another type.
  template <typename T>
  std::optional<T> Value(size_t index) const {
    const T* value = index < values.size() ? std::get_if<T>(&values[index]) : nullptr;
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
  absl::string_view Text(size_t index) const {
    return Value<absl::string_view>(index).value_or("");
  }
  std::optional<int64_t> Integer(size_t index) const { return Value<int64_t>(index); }
  std::optional<float> Number(size_t index) const {
    const std::optional<int64_t> integer = Integer(index);
    return integer ? static_cast<float>(*integer) : Value<float>(index);
  }
};

// Bounds the memory and the stack that a file's records take.
class FbxRecordLimits {
 public:
  // For each record and each value, with how many records it is inside.
  absl::Status Count(int depth) {
    if (depth > kMaxDepth) return absl::InvalidArgumentError("its records are nested too deeply");
    if (++count_ <= kMaxCount) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("it has over ", kMaxCount, " records and values; export fewer objects"));
  }

 private:
  static constexpr int kMaxDepth = 64;
  static constexpr int64_t kMaxCount = 40'000'000;

  int64_t count_ = 0;
};

}  // namespace hindsight
