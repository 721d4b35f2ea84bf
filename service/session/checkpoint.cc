#include "service/session/checkpoint.h"

#include <bit>
#include <cstring>
#include <utility>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "service/base/hash.h"
#include "service/engine/match/match.h"

namespace hindsight {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;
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
  template <typename T>
  std::string Encode(const T& value) {
    Struct(value);
    out_.resize(used_);
    return std::move(out_);
  }

 private:
  // A tag and a number.
  static constexpr size_t kLongestField = 16;

  template <typename T>
  void Struct(const T& value) {
    VisitFields(value, [&](const auto&... fields) {
      int number = 0;
      (Field(++number, fields), ...);
    });
  }

  uint8_t* Room(size_t bytes) {
    if (used_ + bytes > out_.size()) out_.resize(2 * (used_ + bytes));
    return reinterpret_cast<uint8_t*>(out_.data()) + used_;
  }
  void Wrote(const uint8_t* end) { used_ = end - reinterpret_cast<uint8_t*>(out_.data()); }

  template <typename T>
  void Field(int number, const T& value) {
    if constexpr (List<T>) {
      for (const auto& element : value) Field(number, element);
    } else if constexpr (std::is_integral_v<T>) {
      Wrote(Wire::WriteSInt64ToArray(number, static_cast<int64_t>(value), Room(kLongestField)));
    } else if constexpr (std::is_same_v<T, double>) {
      Wrote(Wire::WriteDoubleToArray(number, value, Room(kLongestField)));
    } else {
      // One byte is left for the length, which is enough for most.
      Wrote(Wire::WriteTagToArray(number, Wire::WIRETYPE_LENGTH_DELIMITED, Room(kLongestField)) +
            1);
      const size_t start = used_;
      if constexpr (Floats<T>) {
        const size_t bytes = value.size() * sizeof(float);
        Wrote(std::copy_n(reinterpret_cast<const uint8_t*>(value.data()), bytes, Room(bytes)));
      } else {
        Struct(value);
      }
      const size_t length = used_ - start;
      const size_t shift = CodedOutputStream::VarintSize64(length) - 1;
      uint8_t* const body = Room(shift) - length;
      if (shift > 0) std::memmove(body + shift, body, length);
      Wrote(CodedOutputStream::WriteVarint64ToArray(length, body - 1) + length);
    }
  }

  std::string out_;
  size_t used_ = 0;
};

// Each method is false for input that is cut short, of the wrong type or out of range.
class Decoder {
 public:
  explicit Decoder(const std::string& bytes)
      : in_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
        room_bytes_(kMostExpansion * bytes.size()) {
    std::ignore = in_.PushLimit(static_cast<int>(bytes.size()));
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

uint64_t ChecksumOf(const std::string& state) {
  WordSum sum;
  size_t done = 0;
  for (uint64_t word = 0; done + sizeof word <= state.size(); done += sizeof word) {
    std::memcpy(&word, state.data() + done, sizeof word);
    sum.Add(word);
  }
  return Hasher(sum.value()).Add(state.size(), std::string_view(state).substr(done)).value();
}

void EncodeCheckpoint(const SnapshotView& snapshot, v1::Checkpoint& checkpoint) {
  checkpoint.set_format_version(kCheckpointFormatVersion);
  checkpoint.set_engine_version(kEngineVersion);
  checkpoint.set_next_frame_index(snapshot.state.next_frame_index);
  checkpoint.set_refill_frame_index(snapshot.refill_frame_index);
  checkpoint.set_state(Encoder().Encode(snapshot));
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
