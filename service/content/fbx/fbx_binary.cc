// A record is the offset of its end, the number and the size of its values, its name, its values
// and its children. A list of records may end with one that is all zeros. A value is a letter for
// its type, and then its bytes.
#include "service/content/fbx/fbx_binary.h"

#include <zlib.h>

#include <bit>
#include <cstring>

#include "service/base/status_macros.h"

namespace hindsight {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kByteOrderOffset = 22;
constexpr uint32_t kFirstVersionWithLongOffsets = 7500;

absl::Status DamagedFbx() { return absl::InvalidArgumentError("it is damaged, or cut short"); }

class BinaryFbxParser {
 public:
  explicit BinaryFbxParser(absl::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<FbxRecord> Parse() {
    RETURN_IF_ERROR(TakeBytes(kByteOrderOffset).status());
    ASSIGN_OR_RETURN(const uint8_t is_big_endian, Take<uint8_t>());
    if (is_big_endian == 1) {
      return absl::InvalidArgumentError(
          "it is in the old big-endian form of FBX; export it again, as FBX 2011 or later");
    }
    ASSIGN_OR_RETURN(version_, Take<uint32_t>());
    FbxRecord root;
    RETURN_IF_ERROR(ReadChildren(root, bytes_.size(), 0));
    return root;
  }

 private:
  absl::StatusOr<absl::string_view> TakeBytes(uint64_t count) {
    if (count > bytes_.size() - offset_) return DamagedFbx();
    const absl::string_view taken = bytes_.substr(offset_, count);
    offset_ += count;
    return taken;
  }

  template <typename Stored, typename Result = Stored>
  absl::StatusOr<Result> Take() {
    ASSIGN_OR_RETURN(const absl::string_view taken, TakeBytes(sizeof(Stored)));
    Stored value;
    std::memcpy(&value, taken.data(), sizeof(Stored));
    return static_cast<Result>(value);
  }

  absl::StatusOr<uint64_t> TakeOffset() {
    return version_ < kFirstVersionWithLongOffsets ? Take<uint32_t, uint64_t>() : Take<uint64_t>();
  }

  absl::StatusOr<FbxValue> TakeArray(char type) {
    ASSIGN_OR_RETURN(const uint32_t count, Take<uint32_t>());
    ASSIGN_OR_RETURN(const uint32_t compression, Take<uint32_t>());
    ASSIGN_OR_RETURN(const uint32_t size, Take<uint32_t>());
    ASSIGN_OR_RETURN(const absl::string_view packed, TakeBytes(size));
    const auto encoding =
        compression == 0 ? FbxArray::Encoding::kBinary : FbxArray::Encoding::kDeflated;
    return FbxArray{packed, count, encoding, type};
  }

  absl::StatusOr<FbxValue> TakeValue() {
    ASSIGN_OR_RETURN(const char type, Take<char>());
    switch (type) {
      case 'B':
      case 'C':
      case 'Z':
        return Take<uint8_t, int64_t>();
      case 'Y':
        return Take<int16_t, int64_t>();
      case 'I':
        return Take<int32_t, int64_t>();
      case 'L':
        return Take<int64_t>();
      case 'F':
        return Take<float>();
      case 'D':
        return Take<double, float>();
      case 'R':
      case 'S': {
        ASSIGN_OR_RETURN(const uint32_t size, Take<uint32_t>());
        return TakeBytes(size);
      }
      case 'b':
      case 'c':
      case 'd':
      case 'f':
      case 'i':
      case 'l':
        return TakeArray(type);
      default:
        return DamagedFbx();
    }
  }

  absl::Status ReadChildren(FbxRecord& parent, uint64_t parent_end, int depth) {
    while (offset_ < parent_end) {
      ASSIGN_OR_RETURN(const uint64_t end, TakeOffset());
      if (end == 0) break;
      if (end > parent_end) return DamagedFbx();
      RETURN_IF_ERROR(limits_.Count(depth));
      ASSIGN_OR_RETURN(const uint64_t value_count, TakeOffset());
      RETURN_IF_ERROR(TakeOffset().status());
      ASSIGN_OR_RETURN(const uint8_t name_size, Take<uint8_t>());
      FbxRecord& record = parent.children.emplace_back();
      ASSIGN_OR_RETURN(record.name, TakeBytes(name_size));
      for (uint64_t i = 0; i < value_count; ++i) {
        RETURN_IF_ERROR(limits_.Count(depth));
        ASSIGN_OR_RETURN(record.values.emplace_back(), TakeValue());
      }
      RETURN_IF_ERROR(ReadChildren(record, end, depth + 1));
      // Past the closing record there is nothing, so a longer gap is records that were lost.
      if (offset_ > end || bytes_.find_first_not_of('\0', offset_) < end) return DamagedFbx();
      offset_ = end;
    }
    return absl::OkStatus();
  }

  const absl::string_view bytes_;
  size_t offset_ = 0;
  uint32_t version_ = 0;
  FbxRecordLimits limits_;
};

template <typename Stored, typename T>
absl::StatusOr<std::vector<T>> UnpackAs(const FbxArray& array) {
  // The most that deflate can do, so that a false count takes no memory.
  constexpr size_t kMaxExpansion = 1032;
  const size_t size = array.count * sizeof(Stored);
  if (size == 0) return std::vector<T>();
  if (size > array.bytes.size() * kMaxExpansion) return DamagedFbx();

  std::vector<Stored> elements(array.count);
  if (array.encoding == FbxArray::Encoding::kDeflated) {
    uLongf inflated = size;
    const int result =
        uncompress(reinterpret_cast<Bytef*>(elements.data()), &inflated,
                   reinterpret_cast<const Bytef*>(array.bytes.data()), array.bytes.size());
    if (result != Z_OK || inflated != size) return DamagedFbx();
  } else {
    if (array.bytes.size() != size) return DamagedFbx();
    std::memcpy(elements.data(), array.bytes.data(), size);
  }
  return std::vector<T>(elements.begin(), elements.end());
}

}  // namespace

absl::StatusOr<FbxRecord> ParseBinaryFbx(absl::string_view bytes) {
  return BinaryFbxParser(bytes).Parse();
}

template <typename T>
absl::StatusOr<std::vector<T>> UnpackBinaryArray(const FbxArray& array) {
  if (array.type == 'i') return UnpackAs<int32_t, T>(array);
  if constexpr (std::is_same_v<T, int64_t>) {
    if (array.type == 'l') return UnpackAs<int64_t, T>(array);
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (array.type == 'f') return UnpackAs<float, T>(array);
    if (array.type == 'd') return UnpackAs<double, T>(array);
  }
  return absl::InvalidArgumentError("it has the wrong type");
}

template absl::StatusOr<std::vector<float>> UnpackBinaryArray(const FbxArray&);
template absl::StatusOr<std::vector<int32_t>> UnpackBinaryArray(const FbxArray&);
template absl::StatusOr<std::vector<int64_t>> UnpackBinaryArray(const FbxArray&);

}  // namespace hindsight
