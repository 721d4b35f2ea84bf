// A game server that forks, as Unreal's can. fork_test.cc runs it, since a test's own process has
// threads already. It prints what each process gets.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "hindsight/client.h"

namespace {

using hindsight::sdk::Client;
using hindsight::sdk::Match;

void Play(const char* who, Match& match) {
  hindsight::v1::FrameResult result;
  absl::Status status = match.Submit({});
  if (status.ok()) {
    const absl::StatusOr<bool> arrived = match.Wait(result, std::chrono::minutes(1));
    status = arrived.value_or(true) ? arrived.status() : absl::DeadlineExceededError("");
  }
  std::printf("%s: %s\n", who, status.ToString().c_str());
  std::fflush(stdout);
}

// True in the child. The parent waits for it.
bool Fork() {
  const pid_t child = fork();
  if (child == 0) return true;
  int status = 0;
  waitpid(child, &status, 0);
  std::printf("a child left with %d\n", status);
  std::fflush(stdout);
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  hindsight::v1::ClientOptions options;
  options.add_addresses(argv[1]);
  options.set_record_folder(argv[2]);
  hindsight::v1::MatchSetup setup;
  setup.mutable_ruleset();

  const absl::StatusOr<Client> client = Client::Create(options);
  if (!client.ok()) return 1;
  if (Fork()) {
    Play("early child", *client->Open(setup));
    return 0;
  }
  const std::unique_ptr<Match> match = client->Open(setup);
  Play("parent", *match);
  if (Fork()) {
    Play("late child, old match", *match);
    Play("late child, new match", *client->Open(setup));
    const absl::StatusOr<Client> fresh = Client::Create(options);
    if (fresh.ok()) Play("late child, new client", *fresh->Open(setup));
    return 0;
  }
  Play("parent again", *match);
}
