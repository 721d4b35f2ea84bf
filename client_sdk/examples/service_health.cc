// A game loop that waits for each result inside its tick, and lets the service keep health.
// The server must have the sample content.
#include <hindsight/client.h>

#include <iostream>

namespace {

namespace v1 = hindsight::v1;

constexpr uint32_t kShooter = 1;
constexpr uint32_t kTarget = 2;
constexpr int64_t kTickUs = 20'000;
constexpr int64_t kLagUs = 110'000;

// The target runs across the shooter's view at 5 m/s.
void PlaceTarget(int64_t time_us, v1::Vec3* position) {
  position->set_x(10);
  position->set_y(5e-6 * static_cast<double>(time_us));
}

v1::Frame FrameAt(int64_t now_us) {
  v1::Frame frame;
  frame.set_time_us(now_us);
  for (const uint32_t actor : {kShooter, kTarget}) {
    if (now_us == 0) {
      v1::Spawn* spawn = frame.add_spawns();
      spawn->set_actor_id(actor);
      spawn->set_archetype("dummy");
    }
    v1::Pose* pose = frame.add_poses();
    pose->set_actor_id(actor);
    if (actor == kTarget) PlaceTarget(now_us, pose->mutable_position());
  }
  if (now_us > 0 && now_us % 200'000 == 0) {
    // The player aims at the head on their screen, which has since moved 55 cm.
    v1::Command* command = frame.add_commands();
    command->set_id(now_us / 200'000);
    command->set_actor_id(kShooter);
    command->set_client_time_us(now_us - kLagUs);
    command->mutable_fire()->set_weapon("rifle");
    PlaceTarget(now_us - kLagUs, command->mutable_fire()->mutable_direction());
  }
  return frame;
}

absl::Status Play(const char* address) {
  v1::ClientOptions options;
  options.add_addresses(address);
  const auto client = hindsight::sdk::Client::Create(options);
  if (!client.ok()) return client.status();
  v1::MatchSetup setup;
  setup.set_ruleset_name("minimal");
  const auto match = client->Open(setup);

  v1::FrameResult result;
  for (int64_t now_us = 0; now_us <= 1'000'000; now_us += kTickUs) {
    if (absl::Status sent = match->Submit(FrameAt(now_us)); !sent.ok()) return sent;
    // A real game waits a few milliseconds, and reads a late result in its next tick.
    const absl::StatusOr<bool> arrived = match->Wait(result, std::chrono::seconds(15));
    if (!arrived.ok()) return arrived.status();
    if (!*arrived) return absl::DeadlineExceededError("no result came in time");
    for (const v1::Damage& damage : result.damages()) {
      std::cout << "actor " << damage.target_id() << " takes damage " << damage.amount() << " from "
                << damage.weapon() << ", health " << damage.health_left() << '\n';
      if (damage.fatal()) return absl::OkStatus();
    }
  }
  return absl::UnknownError("the target lived");
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Play(argc > 1 ? argv[1] : "127.0.0.1:50051");
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
