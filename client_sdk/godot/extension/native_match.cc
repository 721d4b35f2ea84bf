#include "client_sdk/godot/extension/native_match.h"

#include <stdexcept>

namespace hindsight::godot {
namespace {

// A position, then a quaternion.
constexpr size_t kTransformFloats = 7;

void Check(const SealedLibrary& library, int32_t code) {
  if (code != HINDSIGHT_OK) throw std::runtime_error(library.last_error());
}

void LogInGodot(void* /*user*/, int32_t severity, const char* message) {
  const auto print = severity == HINDSIGHT_LOG_ERROR ? HINDSIGHT_GODOT(PrintError, print_error)
                                                     : HINDSIGHT_GODOT(PrintWarning, print_warning);
  print(("Hindsight: " + std::string(message)).c_str(), "", "", 0, /*p_editor_notify=*/0);
}

// Most ticks have no news, and need not be parsed. Warnings come through the log.
bool HasNews(const hindsight_result& result) {
  return (result.verdict_count | result.hit_count | result.damage_count | result.shot_count |
          result.problem_count | result.change_count | result.action_count | result.flight_count |
          result.detonation_count | result.reaction_count | result.death_count |
          result.pool_count) != 0;
}

}  // namespace

NativeMatch::~NativeMatch() {
  if (match_ != nullptr) library_->match_close(match_);
}

const SealedLibrary& NativeMatch::OpenLibrary() const {
  if (match_ == nullptr) throw std::logic_error("the match is not open");
  return *library_;
}

std::string NativeMatch::Open(const Arguments& arguments) {
  if (match_ != nullptr) throw std::logic_error("the match is open already");
  const std::string options = arguments.Text(1);
  const std::string setup = arguments.Text(2);
  library_ = &SealedLibrary::Get(arguments.Bool(0));
  hindsight_client* client = nullptr;
  Check(*library_, library_->client_create(HINDSIGHT_JSON, options.data(), options.size(),
                                           LogInGodot, nullptr, &client));
  const int32_t code =
      library_->match_open(client, HINDSIGHT_JSON, setup.data(), setup.size(), &match_);
  library_->client_destroy(client);
  Check(*library_, code);
  return "";
}

std::string NativeMatch::PollReady(const Arguments& /*arguments*/) {
  const SealedLibrary& library = OpenLibrary();
  const char* json = nullptr;
  size_t size = 0;
  if (library.get_ready_message(match_, HINDSIGHT_JSON, &json, &size) == HINDSIGHT_OK) {
    return {json, size};
  }
  Check(library, library.match_status(match_));
  return "";
}

std::string NativeMatch::AddMessage(const Arguments& arguments) {
  const SealedLibrary& library = OpenLibrary();
  const std::string frame = arguments.Text(0);
  Check(library, library.add_message(match_, HINDSIGHT_JSON, frame.data(), frame.size()));
  return "";
}

std::string NativeMatch::AddPose(const Arguments& arguments) {
  const SealedLibrary& library = OpenLibrary();
  const std::span<const float> root = arguments.Floats(1);
  const std::span<const float> bones = arguments.Floats(3);
  if (root.size() != kTransformFloats || bones.size() % kTransformFloats != 0) {
    throw std::invalid_argument("the root and each bone must be seven numbers");
  }
  const bool sets_hidden = !arguments.IsNull(6);
  const std::vector<std::string> hidden =
      sets_hidden ? arguments.Texts(6) : std::vector<std::string>();
  std::vector<const char*> hidden_names;
  hidden_names.reserve(hidden.size());
  for (const std::string& name : hidden) hidden_names.push_back(name.c_str());
  const hindsight_pose pose = {.actor_id = static_cast<uint32_t>(arguments.Int(0)),
                               .teleported = arguments.Bool(5) ? 1U : 0U,
                               .position = {root[0], root[1], root[2]},
                               .rotation = {root[3], root[4], root[5], root[6]},
                               .bones = bones.data(),
                               .bone_count = bones.size() / kTransformFloats,
                               .has_carrier = 1,
                               .carrier_id = static_cast<uint32_t>(arguments.Int(4)),
                               .flags = sets_hidden ? uint64_t{HINDSIGHT_HAS_HIDDEN} : 0,
                               .scale = arguments.Float(2),
                               .hidden = hidden_names.data(),
                               .hidden_count = hidden_names.size()};
  Check(library, library.add_pose(match_, &pose, sizeof pose));
  return "";
}

std::string NativeMatch::Submit(const Arguments& arguments) {
  const SealedLibrary& library = OpenLibrary();
  Check(library, library.submit(match_, arguments.Int(0)));
  return "";
}

std::string NativeMatch::Poll(const Arguments& /*arguments*/) {
  const SealedLibrary& library = OpenLibrary();
  hindsight_result result = {};
  do {
    const int32_t code = library.wait(match_, 0, &result, sizeof result);
    if (code == HINDSIGHT_NOT_YET) return "";
    Check(library, code);
  } while (!HasNews(result));
  const char* json = nullptr;
  size_t size = 0;
  Check(library, library.get_result_message(match_, HINDSIGHT_JSON, &json, &size));
  return {json, size};
}

std::string NativeMatch::PackLevel(const Arguments& arguments) {
  const SealedLibrary& library = SealedLibrary::Get(/*is_remote=*/false);
  const std::string level = arguments.Text(0);
  const hindsight_bytes_sink keep = [](void* user, const char* bytes, size_t size) {
    static_cast<std::string*>(user)->assign(bytes, size);
  };
  std::string packed;
  Check(library, library.pack_level(HINDSIGHT_JSON, level.data(), level.size(), keep, &packed));
  return packed;
}

}  // namespace hindsight::godot
