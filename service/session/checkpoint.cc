#include "service/session/checkpoint.h"

#include <bit>
#include <cstring>
#include <utility>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "service/geometry/hash.h"
#include "service/match/match.h"

namespace hindsight {
namespace {

using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

// How many times its own size a checkpoint may grow to in memory. A real one stays under 20.
constexpr size_t kMostExpansion = 64;

template <typename T>
concept Floats = std::is_same_v<T, std::vector<float>>;
template <typename T>
concept List = !Floats<T> && std::is_same_v<T, std::vector<typename T::value_type>>;

template <typename T, typename Visit>
void VisitFields(T& value, Visit visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Vec3>) {
    visit(value.x, value.y, value.z);
  } else if constexpr (std::is_same_v<Plain, Quat>) {
    visit(value.x, value.y, value.z, value.w);
  } else {
    Plain::Fields(value, visit);
  }
}

class Encoder {
 public:
  explicit Encoder(std::string& out) : out_(out) {}

  template <typename T>
  void Struct(const T& value) {
    VisitFields(value, [&](const auto&... fields) {
      int number = 0;
      (Field(++number, fields), ...);
    });
  }

 private:
  void Varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) out_ += static_cast<char>(value | 0x80);
    out_ += static_cast<char>(value);
  }

  template <typename T>
  void Field(int number, const T& value) {
    if constexpr (List<T>) {
      for (const auto& element : value) Field(number, element);
    } else if constexpr (std::is_integral_v<T>) {
      Varint(Wire::MakeTag(number, Wire::WIRETYPE_VARINT));
      Varint(Wire::ZigZagEncode64(static_cast<int64_t>(value)));
    } else if constexpr (std::is_same_v<T, double>) {
      Varint(Wire::MakeTag(number, Wire::WIRETYPE_FIXED64));
      out_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      Varint(Wire::MakeTag(number, Wire::WIRETYPE_LENGTH_DELIMITED));
      const size_t start = out_.size();
      if constexpr (Floats<T>) {
        out_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(float));
      } else {
        Struct(value);
      }
      const size_t end = out_.size();
      Varint(end - start);
      std::rotate(&out_[start], &out_[end], out_.data() + out_.size());
    }
  }

  std::string& out_;
};

// Each method is false for input that is cut short, of the wrong type or out of range.
class Decoder {
 public:
  explicit Decoder(const std::string& bytes)
      : in_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
        room_bytes_(kMostExpansion * bytes.size()) {
    in_.PushLimit(static_cast<int>(bytes.size()));
  }

  template <typename T>
  bool Struct(T& value) {
    bool good = true;
    while (good && in_.BytesUntilLimit() > 0) {
      const uint32_t tag = in_.ReadTag();
      VisitFields(value, [&](auto&... fields) {
        int number = 0;
        const bool known =
            ((++number == Wire::GetTagFieldNumber(tag) && (good = Field(tag, fields), true)) ||
             ...);
        if (!known) good = tag != 0 && Wire::SkipField(&in_, tag);
      });
    }
    return good;
  }

 private:
  template <typename T>
  bool Field(uint32_t tag, T& value) {
    const Wire::WireType type = Wire::GetTagWireType(tag);
    uint64_t bits = 0;
    if constexpr (List<T>) {
      if (room_bytes_ < sizeof(typename T::value_type)) return false;
      room_bytes_ -= sizeof(typename T::value_type);
      return Field(tag, value.emplace_back());
    } else if constexpr (std::is_integral_v<T>) {
      if (type != Wire::WIRETYPE_VARINT || !in_.ReadVarint64(&bits)) return false;
      const int64_t number = Wire::ZigZagDecode64(bits);
      value = static_cast<T>(number);
      // Every signed 64-bit member is a time, and sums of them must not overflow.
      if (std::is_same_v<T, int64_t> && (number < -2 * kForeverUs || number > 2 * kForeverUs))
        return false;
      return static_cast<int64_t>(value) == number;
    } else if constexpr (std::is_same_v<T, double>) {
      if (type != Wire::WIRETYPE_FIXED64 || !in_.ReadLittleEndian64(&bits)) return false;
      value = std::bit_cast<double>(bits);
      return std::abs(value) <= 1e30;
    } else {
      int size = 0;
      if (type != Wire::WIRETYPE_LENGTH_DELIMITED || !in_.ReadVarintSizeAsInt(&size) ||
          size > in_.BytesUntilLimit()) {
        return false;
      }
      if constexpr (Floats<T>) {
        value.resize(size / sizeof(float));
        return size % sizeof(float) == 0 && (size == 0 || in_.ReadRaw(value.data(), size));
      } else {
        const CodedInputStream::Limit outer = in_.PushLimit(size);
        const bool good = Struct(value);
        in_.PopLimit(outer);
        return good;
      }
    }
  }

  CodedInputStream in_;
  size_t room_bytes_;
};

}  // namespace

uint64_t ChecksumOf(const std::string& state) { return Hasher().Add(state).value(); }

void EncodeCheckpoint(const Snapshot& snapshot, v1::Checkpoint& checkpoint) {
  checkpoint.set_format_version(kCheckpointFormatVersion);
  checkpoint.set_engine_version(kEngineVersion);
  checkpoint.set_next_frame_index(snapshot.state.next_frame_index);
  checkpoint.set_refill_frame_index(snapshot.refill_frame_index);
  checkpoint.clear_state();
  Encoder(*checkpoint.mutable_state()).Struct(snapshot);
  checkpoint.set_state_checksum(ChecksumOf(checkpoint.state()));
}

absl::StatusOr<Snapshot> DecodeCheckpoint(const v1::Checkpoint& checkpoint) {
  if (checkpoint.format_version() != kCheckpointFormatVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("the checkpoint has format ", checkpoint.format_version(),
                     ", and this release reads ", kCheckpointFormatVersion));
  }
  if (checkpoint.state_checksum() != ChecksumOf(checkpoint.state())) {
    return absl::InvalidArgumentError("the checkpoint is damaged: its checksum is wrong");
  }
  Snapshot snapshot;
  if (!Decoder(checkpoint.state()).Struct(snapshot) ||
      snapshot.state.next_frame_index != checkpoint.next_frame_index() ||
      snapshot.refill_frame_index != checkpoint.refill_frame_index()) {
    return absl::InvalidArgumentError("the checkpoint is damaged: its state cannot be read");
  }
  return snapshot;
}

}  // namespace hindsight
