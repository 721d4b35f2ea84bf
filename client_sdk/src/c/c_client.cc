// The C API: errors, messages, clients, matches and frames.
#include <climits>

#include "client_sdk/src/c/c_support.h"
#include "google/protobuf/util/json_util.h"
#include "service/formats/json.h"
#include "service/formats/packed_level.h"

namespace hindsight::sdk::c {
namespace {

thread_local std::string last_error;

absl::Status BadEncoding() {
  return absl::InvalidArgumentError("the encoding must be HINDSIGHT_PROTOBUF or HINDSIGHT_JSON");
}

}  // namespace

int32_t Guard(std::initializer_list<const void*> required,
              absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    const bool has_null = std::find(required.begin(), required.end(), nullptr) != required.end();
    const absl::Status status =
        has_null ? absl::InvalidArgumentError("a pointer that is needed is null") : body();
    if (!status.ok()) last_error = std::string(status.message());
    return status.raw_code();
  } catch (...) {
    last_error = "out of memory";
    return HINDSIGHT_INTERNAL;
  }
}

absl::Status Decode(int32_t encoding, const void* bytes, size_t size,
                    google::protobuf::Message& message) {
  if (encoding != HINDSIGHT_PROTOBUF && encoding != HINDSIGHT_JSON) return BadEncoding();
  if (size == 0) return absl::OkStatus();
  const std::string type(message.GetDescriptor()->name());
  if (bytes == nullptr || size > INT_MAX) {
    return absl::InvalidArgumentError("the " + type + " is null or too large");
  }
  if (encoding == HINDSIGHT_PROTOBUF) {
    if (message.ParseFromArray(bytes, static_cast<int>(size))) return absl::OkStatus();
    return absl::InvalidArgumentError("the bytes are not a " + type);
  }
  const auto parsed = google::protobuf::util::JsonStringToMessage(
      {static_cast<const char*>(bytes), size}, &message);
  if (parsed.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError("the JSON is not a " + type + ": " +
                                    std::string(parsed.message()));
}

absl::Status Encode(int32_t encoding, const google::protobuf::Message& message,
                    std::string& bytes) {
  bytes.clear();
  if (encoding != HINDSIGHT_PROTOBUF && encoding != HINDSIGHT_JSON) return BadEncoding();
  if (encoding == HINDSIGHT_JSON) {
    ASSIGN_OR_RETURN(bytes, ToJson(message, JsonLayout::kOneLine));
    return absl::OkStatus();
  }
  if (message.SerializeToString(&bytes)) return absl::OkStatus();
  return absl::InternalError("the message could not be written");
}

extern "C" {

const char* hindsight_version() { return HINDSIGHT_VERSION; }
const char* hindsight_last_error() { return last_error.c_str(); }

int32_t hindsight_client_create(int32_t encoding, const void* options, size_t size,
                                hindsight_log_hook log, void* user, hindsight_client** client) {
  return Guard({client}, [&] {
    *client = nullptr;
    v1::ClientOptions parsed;
    RETURN_IF_ERROR(Decode(encoding, options, size, parsed));
    LogHook hook;
    if (log != nullptr) {
      hook = [=](Severity severity, const std::string& text) {
        log(user, static_cast<int32_t>(severity), text.c_str());
      };
    }
    ASSIGN_OR_RETURN(Client made, Client::Create(parsed, hook));
    *client = new hindsight_client{std::move(made)};
    return absl::OkStatus();
  });
}

void hindsight_client_destroy(hindsight_client* client) { delete client; }

int32_t hindsight_client_set_token(hindsight_client* client, const char* token) {
  return Guard({client, token}, [&] { return client->client.SetBearerToken(token); });
}

int32_t hindsight_match_open(hindsight_client* client, int32_t encoding, const void* setup,
                             size_t size, hindsight_match** match) {
  return Guard({client, match}, [&] {
    *match = nullptr;
    v1::MatchSetup parsed;
    RETURN_IF_ERROR(Decode(encoding, setup, size, parsed));
    *match = new hindsight_match{client->client.Open(parsed)};
    return absl::OkStatus();
  });
}

int32_t hindsight_match_wait_ready(hindsight_match* match, int64_t timeout_us) {
  return Guard({match}, [&] {
    return match->match->WaitReady(std::chrono::microseconds(timeout_us)).status();
  });
}

int32_t hindsight_match_status(hindsight_match* match) {
  return Guard({match}, [&] { return match->match->status(); });
}

void hindsight_match_close(hindsight_match* match) { delete match; }

int32_t hindsight_add_death(hindsight_match* match, uint32_t actor_id) {
  return Guard({match}, [&] {
    match->frame.add_deaths(actor_id);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_despawn(hindsight_match* match, uint32_t actor_id) {
  return Guard({match}, [&] {
    match->frame.add_despawns(actor_id);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_spawn(hindsight_match* match, const hindsight_spawn* spawn,
                            size_t struct_size) {
  return Guard({match, spawn}, [&] {
    ASSIGN_OR_RETURN(const hindsight_spawn given, ReadStruct(spawn, struct_size));
    v1::Spawn out;
    if (given.saved_size > 0) {
      RETURN_IF_ERROR(
          Decode(HINDSIGHT_PROTOBUF, given.saved, given.saved_size, *out.mutable_saved()));
    }
    out.set_actor_id(given.actor_id);
    out.set_team(given.team);
    out.set_life(given.life);
    out.set_level(given.level);
    out.set_archetype(OrEmpty(given.archetype));
    match->frame.add_spawns()->Swap(&out);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_message(hindsight_match* match, int32_t encoding, const void* frame,
                              size_t size) {
  return Guard({match}, [&] {
    v1::Frame parsed;
    RETURN_IF_ERROR(Decode(encoding, frame, size, parsed));
    if (!parsed.packed_poses().empty() && !match->frame.packed_poses().empty()) {
      return absl::InvalidArgumentError("this frame already has packed_poses");
    }
    match->frame.MergeFrom(parsed);
    return absl::OkStatus();
  });
}

int32_t hindsight_submit(hindsight_match* match, int64_t time_us) {
  return Guard({match}, [&] {
    match->frame.set_time_us(time_us);
    RETURN_IF_ERROR(match->match->Submit(match->frame));
    match->frame.Clear();
    return absl::OkStatus();
  });
}

int32_t hindsight_pack_level(int32_t encoding, const void* level, size_t size,
                             hindsight_bytes_sink sink, void* user) {
  return Guard({reinterpret_cast<const void*>(sink)}, [&] {
    v1::Level parsed;
    RETURN_IF_ERROR(Decode(encoding, level, size, parsed));
    const std::string packed = PackLevel(parsed);
    sink(user, packed.data(), packed.size());
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
