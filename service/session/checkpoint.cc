#include "service/session/checkpoint.h"

#include <bit>
#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "service/base/hash.h"
#include "service/engine/match/version.h"

namespace hindsight {

namespace {

using protozero::pbf_wire_type;

// How many times its own size a checkpoint may grow to in memory. A real one stays under 20.
constexpr size_t kMaxExpansion = 64;
// Far above any figure of a match, and far below where sums and products overflow.
constexpr double kMaxDouble = 1e30;

template <typename T>
void WriteField(int number, const T& value, protozero::pbf_writer& writer);

template <typename Struct>
void WriteStruct(const Struct& value, protozero::pbf_writer& writer) {
  ForEachField(value, [&](int number, const auto& member) { WriteField(number, member, writer); });
}

template <typename T>
void WriteField(int number, const T& value, protozero::pbf_writer& writer) {
  if constexpr (std::is_integral_v<T>) {
    writer.add_sint64(number, static_cast<int64_t>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    writer.add_double(number, value);
  } else if constexpr (std::is_same_v<T, std::vector<float>>) {
    // A packed list of floats is their bytes. protozero would append them one at a time.
    static_assert(std::endian::native == std::endian::little);
    if (value.empty()) return;
    writer.add_bytes(number, reinterpret_cast<const char*>(value.data()),
                     value.size() * sizeof(float));
  } else if constexpr (kIsList<T>) {
    for (const auto& element : value) WriteField(number, element, writer);
  } else {
    protozero::pbf_writer nested(writer, number);
    WriteStruct(value, nested);
  }
}

// Each method is false for a field of the wrong type or out of range. protozero throws for bytes
// that are cut short.
class StateReader {
 public:
  explicit StateReader(size_t input_bytes) : bytes_allowed_(kMaxExpansion * input_bytes) {}

  template <typename Struct>
  bool ReadStruct(protozero::pbf_reader input, Struct& value) {
    while (input.next()) {
      const auto wanted = static_cast<int>(input.tag());
      bool is_known = false;
      bool is_valid = true;
      ForEachField(value, [&](int number, auto& member) {
        if (number != wanted) return;
        is_known = true;
        is_valid = ReadField(input, member);
      });
      if (!is_valid) return false;
      if (!is_known) input.skip();
    }
    return true;
  }

 private:
  template <typename T>
  bool ReadField(protozero::pbf_reader& input, T& value) {
    if constexpr (std::is_integral_v<T>) {
      if (!input.has_wire_type(pbf_wire_type::varint)) return false;
      const int64_t number = input.get_sint64();
      value = static_cast<T>(number);
      // Every signed 64-bit member is a time, and sums of them must not overflow.
      constexpr bool kIsTime = std::is_same_v<T, int64_t>;
      if (kIsTime && (number < 2 * kNeverUs || number > 2 * kForeverUs)) return false;
      return static_cast<int64_t>(value) == number;
    } else if constexpr (std::is_same_v<T, double>) {
      if (!input.has_wire_type(pbf_wire_type::fixed64)) return false;
      value = input.get_double();
      return std::abs(value) <= kMaxDouble;
    } else if constexpr (std::is_same_v<T, std::vector<float>>) {
      if (!input.has_wire_type(pbf_wire_type::length_delimited)) return false;
      const auto floats = input.get_packed_float();
      value.assign(floats.begin(), floats.end());
      return true;
    } else if constexpr (kIsList<T>) {
      if (bytes_allowed_ < sizeof(typename T::value_type)) return false;
      bytes_allowed_ -= sizeof(typename T::value_type);
      return ReadField(input, value.emplace_back());
    } else {
      if (!input.has_wire_type(pbf_wire_type::length_delimited)) return false;
      return ReadStruct(input.get_message(), value);
    }
  }

  size_t bytes_allowed_;
};

bool ReadSnapshot(const std::string& state, Snapshot& snapshot) {
  try {
    return StateReader(state.size()).ReadStruct(protozero::pbf_reader(state), snapshot);
  } catch (const protozero::exception&) {
    return false;
  }
}

// Format 1 may have had a shorter rewind window than its ruleset has now, and so asks for fewer
// refills. As after a thinning, the poses from before those are all in the checkpoint.
void MigrateFormat1(Snapshot& snapshot) {
  MatchState& state = snapshot.state;
  if (snapshot.refill_frame_index == 0 || snapshot.before_refill_us >= state.now_us) return;
  state.thinned_us = std::max(state.thinned_us, snapshot.before_refill_us);
}

}  // namespace

void EncodeCheckpoint(const Snapshot& snapshot, v1::Checkpoint& checkpoint) {
  checkpoint.Clear();
  checkpoint.set_format_version(kCheckpointFormatVersion);
  checkpoint.set_engine_version(kEngineVersion);
  checkpoint.set_next_frame_index(snapshot.state.next_frame_index);
  checkpoint.set_refill_frame_index(snapshot.refill_frame_index);
  protozero::pbf_writer writer(*checkpoint.mutable_state());
  WriteStruct(snapshot, writer);
  checkpoint.set_state_checksum(ChecksumOf(checkpoint.state()));
}

absl::StatusOr<Snapshot> DecodeCheckpoint(const v1::Checkpoint& checkpoint) {
  if (checkpoint.format_version() < 1 || checkpoint.format_version() > kCheckpointFormatVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("the checkpoint has format ", checkpoint.format_version(),
                     ", and this release reads 1 to ", kCheckpointFormatVersion));
  }
  if (checkpoint.state_checksum() != ChecksumOf(checkpoint.state())) {
    return absl::InvalidArgumentError("the checkpoint is damaged: its checksum is wrong");
  }
  Snapshot snapshot;
  if (!ReadSnapshot(checkpoint.state(), snapshot) ||
      snapshot.state.next_frame_index != checkpoint.next_frame_index() ||
      snapshot.refill_frame_index != checkpoint.refill_frame_index()) {
    return absl::InvalidArgumentError("the checkpoint is damaged: its state cannot be read");
  }
  if (checkpoint.format_version() == 1) MigrateFormat1(snapshot);
  return snapshot;
}

}  // namespace hindsight
