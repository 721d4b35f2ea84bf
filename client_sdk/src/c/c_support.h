// What the files of the C API share.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>

#include "absl/functional/function_ref.h"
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

inline const char* OrEmpty(const char* text) { return text != nullptr ? text : ""; }

inline hindsight_vec3 ToC(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline void FromC(const hindsight_vec3& v, v1::Vec3* out) {
  out->set_x(v.x);
  out->set_y(v.y);
  out->set_z(v.z);
}

}  // namespace hindsight::sdk::c
