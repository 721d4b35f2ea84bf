// What the files of the C API share.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "hindsight/client.h"
#include "hindsight/hindsight.h"
#include "service/base/status_macros.h"

struct hindsight_client {
  hindsight::sdk::Client client;
};

struct hindsight_match {
  std::unique_ptr<hindsight::sdk::Match> match;
  hindsight::v1::Frame frame;
  hindsight::v1::FrameResult result;
  // The bytes that the caller was last given a pointer to: as protobuf, then as JSON.
  std::string result_message[2];
  std::string stats_message[2];
  std::string ready_message[2];
  // By the index of the verdict.
  std::map<uint32_t, std::string> saved_actors;
};

namespace hindsight::sdk::c {

// Runs `body` if none of `required` is null, and turns its status, or an exception, into a code.
int32_t Guard(std::initializer_list<const void*> required,
              absl::FunctionRef<absl::Status()> body) noexcept;

absl::Status Decode(int32_t encoding, const void* bytes, size_t size,
                    google::protobuf::Message& message);
absl::Status Encode(int32_t encoding, const google::protobuf::Message& message, std::string& bytes);

// A caller built against an older release has a shorter struct, and the missing fields are zero.
// One built against a newer release has a longer struct, and must leave the extra fields zero.
template <typename Struct>
absl::StatusOr<Struct> ReadStruct(const Struct* given, size_t size) {
  Struct whole = {};
  const auto* bytes = reinterpret_cast<const char*>(given);
  const size_t known_size = std::min(size, sizeof whole);
  std::memcpy(&whole, bytes, known_size);
  const bool sets_unknown_fields =
      std::any_of(bytes + known_size, bytes + size, [](char byte) { return byte != 0; });
  if (size == 0 || sets_unknown_fields) {
    return absl::InvalidArgumentError(
        "struct_size is 0, or the struct sets fields of a newer release");
  }
  return whole;
}

template <typename Struct>
absl::Status WriteStruct(const Struct& whole, Struct* out, size_t size) {
  std::memset(out, 0, size);
  std::memcpy(out, &whole, std::min(size, sizeof whole));
  return absl::OkStatus();
}

template <typename T>
absl::StatusOr<const T*> ItemAt(const google::protobuf::RepeatedPtrField<T>& list, uint32_t index) {
  if (index < static_cast<uint32_t>(list.size())) return &list[static_cast<int>(index)];
  return absl::OutOfRangeError(
      absl::StrCat("the index is ", index, ", and there are ", list.size()));
}

inline uint32_t Count(const auto& list) { return list.size(); }

inline absl::Status CheckFlags(uint64_t flags, uint64_t known) {
  if ((flags & ~known) == 0) return absl::OkStatus();
  return absl::InvalidArgumentError("it has a flag that this release does not know");
}

inline bool HasFlag(uint64_t flags, uint64_t flag) { return (flags & flag) != 0; }

// A value without its flag would otherwise be lost without a word.
inline absl::Status NeedsFlag(bool is_given, uint64_t flags, uint64_t flag, const char* message) {
  return !is_given || (flags & flag) != 0 ? absl::OkStatus() : absl::InvalidArgumentError(message);
}

inline const char* OrEmpty(const char* text) { return text != nullptr ? text : ""; }

inline hindsight_vec3 ToC(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline hindsight_item ToC(const v1::ItemInstance& item) {
  return {item.item().c_str(), item.has_count() ? item.count() : 1,
          item.has_rounds() ? int64_t{item.rounds()} : -1,
          item.has_durability() ? item.durability() : -1};
}
inline void FromC(const hindsight_vec3& v, v1::Vec3* out) {
  out->set_x(v.x);
  out->set_y(v.y);
  out->set_z(v.z);
}

}  // namespace hindsight::sdk::c
