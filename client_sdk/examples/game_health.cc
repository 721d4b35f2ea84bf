// A game loop that never waits: each tick applies whatever results have come. The game keeps health
// itself, sends its rules inline, and tells the service who has died.
#include <google/protobuf/util/json_util.h>
#include <hindsight/client.h>

#include <iostream>
#include <thread>

namespace {

namespace v1 = hindsight::v1;

constexpr uint32_t kShooter = 1;
constexpr uint32_t kTarget = 2;
constexpr std::chrono::microseconds kTick{20'000};

// With no max_health, damage is only reported.
constexpr char kSetup[] = R"({"ruleset": {
  "rigs": [{"id": "ball", "hitboxes": [{"name": "body", "sphere": {"radius": 0.5}}]}],
  "archetypes": [{"id": "drone", "rig": "ball", "loadout": ["laser"]}],
  "weapons": [{"id": "laser", "damage": 40, "hitscan": {"range": 100}}]}})";

struct Game {
  void Apply(const v1::FrameResult& result, v1::Frame& next) {
    for (const v1::Damage& damage : result.damages()) {
      // A result that was on its way may be about a life that has ended since.
      if (damage.target_life() != target_life || target_health <= 0) continue;
      target_health -= damage.amount() - damage.shielded();
      std::cout << "actor " << damage.target_id() << " takes damage " << damage.amount()
                << ", health " << target_health << '\n';
      if (target_health <= 0) next.add_deaths(kTarget);
    }
    for (const auto& death : result.cosmetics().deaths()) {
      std::cout << "actor " << death.actor_id() << " is dead\n";
      over = true;
    }
  }

  void Describe(int64_t tick, v1::Frame& frame) const {
    frame.set_time_us(tick * kTick.count());
    if (tick == 0) {
      for (const uint32_t actor : {kShooter, kTarget}) {
        v1::Spawn* spawn = frame.add_spawns();
        spawn->set_actor_id(actor);
        spawn->set_archetype("drone");
        spawn->set_life(target_life);
        // An actor that stands still needs only its first pose.
        v1::Pose* pose = frame.add_poses();
        pose->set_actor_id(actor);
        pose->mutable_position()->set_x(actor == kTarget ? 10 : 0);
      }
    } else if (tick % 5 == 0) {
      v1::Command* command = frame.add_commands();
      command->set_id(tick);
      command->set_actor_id(kShooter);
      command->set_client_time_us(frame.time_us() - 60'000);
      command->mutable_fire()->set_weapon("laser");
      command->mutable_fire()->mutable_direction()->set_x(1);
    }
  }

  uint32_t target_life = 1;
  double target_health = 100;
  bool over = false;
};

absl::Status Play(const char* address) {
  v1::ClientOptions options;
  options.add_addresses(address);
  const auto client = hindsight::sdk::Client::Create(options);
  if (!client.ok()) return client.status();
  v1::MatchSetup setup;
  if (const auto read = google::protobuf::util::JsonStringToMessage(kSetup, &setup); !read.ok()) {
    return absl::InvalidArgumentError(read.ToString());
  }
  const auto match = client->Open(setup);

  Game game;
  v1::Frame frame;
  v1::FrameResult result;
  for (int64_t tick = 0; !game.over && tick < 1000; ++tick) {
    frame.Clear();
    for (absl::StatusOr<bool> arrived; (arrived = match->Poll(result)).ok() && *arrived;) {
      game.Apply(result, frame);
    }
    game.Describe(tick, frame);
    // If the match has failed, this gives the cause.
    if (absl::Status sent = match->Submit(frame); !sent.ok()) return sent;
    std::this_thread::sleep_for(kTick);
  }
  return game.over ? absl::OkStatus() : absl::UnknownError("the target lived");
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Play(argc > 1 ? argv[1] : "127.0.0.1:50051");
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
