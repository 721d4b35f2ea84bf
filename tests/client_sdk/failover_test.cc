#include "tests/client_sdk/fake_replicas.h"
#include "tests/support/eventually.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"
#include "tests/support/recordings.h"
#include "tests/support/sdk_play.h"

namespace hindsight::sdk {
namespace {

using Exchange = FakeReplicas::Exchange;
using testing::Contains;
using testing::HasSubstr;

bool IsResult(const Exchange& exchange, uint64_t index) {
  return exchange.response.has_result() && exchange.response.result().frame_index() == index;
}

class RemoteFailover : public testing::Test {
 protected:
  Client ClientWith(FakeReplicas::Fault fault, const std::string& settings = "") {
    const auto options = Must(CompleteOptions(
        FromYaml<v1::ClientOptions>("{<<: {checkpoint_interval_ms: 300, addresses: [a, b, c], "
                                    "silence_timeout_ms: 60000, give_up_ms: 100000, "
                                    "matches_per_stream: 1}, " +
                                    settings + "}")));
    const auto make_replicas = [this, fault = std::move(fault)] {
      auto replicas = std::make_unique<FakeReplicas>(fault);
      replicas_ = replicas.get();
      return replicas;
    };
    return {MakeFailoverBackend(options, make_replicas, resolver_), options,
            [this](Severity, const std::string& message) {
              const std::lock_guard lock(mutex_);
              log_.push_back(message);
            }};
  }

  const v1::SimulateRequest input_ = RandomMatch({.frames = 300});
  const std::vector<v1::FrameResult> unbroken_ = PlayUnbroken(input_);
  // The newest client's, which owns them.
  std::atomic<FakeReplicas*> replicas_ = nullptr;
  Resolver resolver_ = ResolveWithSystem;
  std::mutex mutex_;
  std::vector<std::string> log_;
};

TEST_F(RemoteFailover, MatchesOnSeveralThreadsGetAnUnbrokenRunsResultsThroughCrashes) {
  const ScratchFolder folder;
  {
    // No frame crashes twice, or it would be given up on.
    const Client client = ClientWith(
        [random = Random(9), crashed = std::set<uint64_t>()](const Exchange& exchange) mutable {
          const bool crash =
              exchange.response.has_ready()
                  ? random.Chance(0.3)
                  : random.Chance(0.05) &&
                        crashed.insert(exchange.response.result().frame_index()).second;
          return crash ? absl::UnavailableError("crashed") : absl::OkStatus();
        },
        "record_folder: " + folder.path().string());
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (int i = 0; i < 3; ++i) {
      threads.emplace_back([&] {
        const std::unique_ptr<Match> match = client.Open(input_.setup());
        EXPECT_OK(PlayExpecting(*match, input_, unbroken_));
        EXPECT_GT(match->stats().resumes(), 0U);
        EXPECT_EQ(match->stats().divergences(), 0U);
        EXPECT_LT(match->stats().buffered_bytes(), input_.ByteSizeLong() / 2)
            << "old frames are let go";
      });
    }
  }
  ASSERT_EQ(folder.Files().size(), 3U);
  const auto replay = ReplayAll({{folder.Files().front()}});
  EXPECT_EQ(replay->frames(), 300U);
  EXPECT_EQ(replay->differing_frames(), 0U);
}

TEST_F(RemoteFailover, AFrameThatBreaksTwoReplicasIsGivenUpOnAndRecorded) {
  const ScratchFolder folder;
  auto match = ClientWith(
                   [](const Exchange& e) {
                     return IsResult(e, 50) ? absl::UnavailableError("crashed") : absl::OkStatus();
                   },
                   "record_folder: " + folder.path().string())
                   .Open(input_.setup());
  EXPECT_THAT(PlayExpecting(*match, input_, unbroken_),
              Fails(absl::StatusCode::kAborted, "frame 50 broke two replicas"));
  EXPECT_EQ(match->stats().frames_resolved(), 50U);
  match.reset();
  const auto replay = ReplayAll({folder.Files()});
  EXPECT_THAT(replay->notes(), Contains(HasSubstr("failed at frame 50, with ABORTED")));
  EXPECT_THAT(replay->PlayLastFrame(), testing::Optional(absl::OkStatus()));
  EXPECT_EQ(replay->result().verdicts_size(), input_.frames(50).commands_size());
}

TEST_F(RemoteFailover, AStreamThatEndedBeforeAFrameWasSentDoesNotCountAgainstIt) {
  const auto match = ClientWith([crashed = false](const Exchange& e) mutable {
                       const bool crash = IsResult(e, 50) && !std::exchange(crashed, true);
                       return crash ? absl::UnavailableError("crashed") : absl::OkStatus();
                     }).Open(input_.setup());
  ASSERT_OK(PlayExpecting(*match, input_, unbroken_, 0, 50));
  replicas_.load()->EndNewestStream(absl::UnavailableError("crashed while idle"));
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 50, 60));
  EXPECT_EQ(match->stats().resumes(), 2U);
}

TEST_F(RemoteFailover, InvalidArgumentIsNeverRetried) {
  std::atomic<int> streams = 0;
  const auto match = ClientWith([&](const Exchange& e) {
                       streams += e.response.has_ready() ? 1 : 0;
                       return absl::OkStatus();
                     }).Open(input_.setup());
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 100));
  EXPECT_THAT(PlayExpecting(*match, input_, unbroken_), IsInvalid("frame 100 is unresolved"));
  EXPECT_EQ(streams, 1);
}

TEST_F(RemoteFailover, WithNoReplicaItNamesTheUnresolvedFramesAndBoundsItsMemory) {
  const auto match = ClientWith([](const Exchange&) { return absl::UnknownError("frozen"); },
                                "max_buffered_mib: 1")
                         .Open(input_.setup());
  absl::Status status;
  while (status.ok()) status = match->Submit(input_.frames(0));
  EXPECT_THAT(status, Fails(absl::StatusCode::kResourceExhausted, "max_buffered_mib"));
  EXPECT_OK(match->status());

  const auto lost = ClientWith(
                        [](const Exchange& e) {
                          return e.request.has_resume() || IsResult(e, 3)
                                     ? absl::UnavailableError("down")
                                     : absl::OkStatus();
                        },
                        "give_up_ms: 2000")
                        .Open(input_.setup());
  EXPECT_THAT(PlayExpecting(*lost, input_, unbroken_),
              Fails(absl::StatusCode::kUnavailable, "(frame 3 is unresolved)"));
}

TEST_F(RemoteFailover, TimeThatItsOwnThreadWasStoppedIsNotHeldAgainstTheReplicas) {
  const auto stop_once = [stopped = false](const Exchange& e) mutable {
    if (!IsResult(e, 3) || std::exchange(stopped, true)) return absl::OkStatus();
    std::this_thread::sleep_for(std::chrono::milliseconds(2100));
    return absl::UnavailableError("it tired of waiting");
  };
  const auto match =
      ClientWith(stop_once, "give_up_ms: 2000, silence_timeout_ms: 2000").Open(input_.setup());
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 5));
}

TEST_F(RemoteFailover, DivergenceAndAnotherEngineVersionAreReported) {
  const auto match =
      ClientWith([resumed = false](const Exchange& e) mutable {
        resumed |= e.request.has_resume();
        if (e.request.has_resume()) e.response.mutable_ready()->set_engine_version(77);
        if (resumed && IsResult(e, 2)) e.response.mutable_result()->set_state_digest(1);
        return !resumed && IsResult(e, 3) ? absl::UnavailableError("crashed") : absl::OkStatus();
      }).Open(input_.setup());
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 10));
  EXPECT_EQ(match->stats().divergences(), 1U);
  EXPECT_EQ(match->stats().engine_version_changes(), 1U);
  EXPECT_THAT(log_, Contains(HasSubstr("diverged: frame 2")));
  EXPECT_THAT(log_, Contains(HasSubstr("engine version 77")));
}

TEST_F(RemoteFailover, ADrainingReplicaIsLeftOnlyWhenAnotherHasTakenTheMatch) {
  for (const absl::Status& refusal : {absl::UnavailableError("down"), absl::UnknownError("frozen"),
                                      absl::InvalidArgumentError("too old")}) {
    SCOPED_TRACE(refusal.message());
    std::atomic<bool> has_taker = false;
    const auto match =
        ClientWith(
            [&, drained = false](const Exchange& e) mutable {
              if (IsResult(e, 10) && !std::exchange(drained, true)) {
                e.earlier.emplace_back().mutable_draining();
              }
              return e.request.has_resume() && !has_taker ? refusal : absl::OkStatus();
            },
            "silence_timeout_ms: 1000")
            .Open(input_.setup());
    EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 200));
    EXPECT_EQ(match->stats().resumes(), 0U);
    has_taker = true;
    EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 200, 250));
    EXPECT_TRUE(Eventually([&] { return match->stats().resumes() == 1; }));
    EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 250));
    EXPECT_EQ(match->stats().divergences(), 0U);
  }
}

TEST_F(RemoteFailover, DrainsAmongFramesInFlightLoseAndRepeatNothing) {
  const auto match = ClientWith([random = Random(4)](const Exchange& e) mutable {
                       if (random.Chance(0.05)) e.earlier.emplace_back().mutable_draining();
                       return absl::OkStatus();
                     }).Open(input_.setup());
  constexpr int kInFlight = 4;
  for (int i = 0; i < input_.frames_size() + kInFlight; ++i) {
    ASSERT_OK(i < input_.frames_size() ? match->Submit(input_.frames(i)) : absl::OkStatus());
    if (i < kInFlight) continue;
    v1::FrameResult result;
    ASSERT_TRUE(Must(match->Wait(result, kPatience)));
    ASSERT_EQ(result.SerializeAsString(), unbroken_[i - kInFlight].SerializeAsString()) << i;
  }
  EXPECT_GT(match->stats().resumes(), 3U);
  EXPECT_EQ(match->stats().divergences(), 0U);
}

TEST_F(RemoteFailover, ARunningMatchTakesUpANewTokenFromACallOrAFile) {
  const ScratchFolder folder;
  const std::string file = folder.Write("token", "old\n");
  for (const bool by_file : {false, true}) {
    std::atomic<int> refusals = 0;
    const Client client = ClientWith(
        [&](const Exchange& e) {
          if (e.token == "old" && IsResult(e, 5)) return absl::UnavailableError("restarted");
          if (e.token == "new" || !e.request.has_resume()) return absl::OkStatus();
          ++refusals;
          return absl::UnauthenticatedError("rotated");
        },
        by_file ? "bearer_token_file: " + file : "bearer_token: old");
    const auto match = client.Open(input_.setup());
    const std::jthread rotation([&] {
      EXPECT_TRUE(Eventually([&] { return refusals > 10; }));
      if (by_file) folder.Write("token", "\xEF\xBB\xBF# since today\r\nnew\r\n");
      EXPECT_OK(by_file ? absl::OkStatus() : client.SetBearerToken("new"));
    });
    EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 10));
    EXPECT_THAT(client.SetBearerToken("two\nlines"), IsInvalid("printable"));
  }
}

TEST_F(RemoteFailover, ANewMatchTriesEveryReplicaWithItsToken) {
  for (const std::string taker : {"a", "b", "c", "none"}) {
    const auto match =
        ClientWith([&](const Exchange& e) {
          return e.address == taker ? absl::OkStatus() : absl::UnauthenticatedError("who?");
        }).Open(input_.setup());
    EXPECT_EQ(match->WaitReady(kPatience).status().code(),
              taker == "none" ? absl::StatusCode::kUnauthenticated : absl::StatusCode::kOk);
  }
}

TEST_F(RemoteFailover, ANamesAddressesAreTheListAndItIsLookedUpAgain) {
  const auto has_moved = std::make_shared<std::atomic<bool>>(false);
  resolver_ = [has_moved](const std::string& host) -> absl::StatusOr<std::vector<std::string>> {
    if (host != "fleet") return absl::UnavailableError("no such name");
    if (*has_moved) return std::vector<std::string>{"10.0.0.9"};
    return std::vector<std::string>{"10.0.0.2", "fd00::3", "10.0.0.1"};
  };
  const Client client = ClientWith(
      [&](const Exchange& e) {
        return *has_moved && e.address != "10.0.0.9:7" ? absl::UnavailableError("gone")
                                                       : absl::OkStatus();
      },
      "addresses: ['fleet:7', 'stale:7']");
  std::map<std::string, int> matches;
  for (int i = 0; i < 30; ++i) {
    const auto match = client.Open(input_.setup());
    ASSERT_OK(match->WaitReady(kPatience).status());
    ++matches[match->stats().address()];
  }
  EXPECT_EQ(matches,
            (decltype(matches){{"10.0.0.1:7", 10}, {"10.0.0.2:7", 10}, {"[fd00::3]:7", 10}}));
  *has_moved = true;
  EXPECT_OK(client.Open(input_.setup())->WaitReady(kPatience).status());

  const auto lost = ClientWith([](const Exchange&) { return absl::OkStatus(); },
                               "addresses: ['stale:7'], give_up_ms: 1000")
                        .Open(input_.setup());
  EXPECT_THAT(lost->WaitReady(kPatience).status(),
              Fails(absl::StatusCode::kUnavailable, "looking up stale: no such name"));
}

TEST_F(RemoteFailover, ACheckpointThatHasBeenAnnouncedAsLargeIsNotTakenForSilence) {
  for (const uint64_t bytes : {uint64_t{1} << 30, uint64_t{0}}) {
    std::atomic<int> resumes = 0;
    const auto match = ClientWith(
                           [&](const Exchange& e) {
                             resumes += e.request.has_resume() ? 1 : 0;
                             if (!IsResult(e, 3)) return absl::OkStatus();
                             e.response.mutable_heartbeat()->set_next_message_bytes(bytes);
                             return absl::OkStatus();
                           },
                           "silence_timeout_ms: 500, checkpoint_interval_ms: 60000")
                           .Open(input_.setup());
    ASSERT_OK(PlayExpecting(*match, input_, unbroken_, 0, 3));
    ASSERT_OK(match->Submit(input_.frames(3)));
    if (bytes == 0) {
      EXPECT_TRUE(Eventually([&] { return resumes > 0; }));
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1500));
      EXPECT_EQ(resumes, 0);
    }
  }
}

TEST_F(RemoteFailover, WhatALaterReleaseAddsToItsAnswersIsSkipped) {
  const auto add_unknown_field = [](v1::RunMatchResponse& response) {
    response.GetReflection()->MutableUnknownFields(&response)->AddLengthDelimited(99, "new");
  };
  const auto match = ClientWith([&](const Exchange& e) {
                       add_unknown_field(e.earlier.emplace_back());
                       add_unknown_field(e.response);
                       return absl::OkStatus();
                     }).Open(input_.setup());
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 50));
  EXPECT_EQ(match->stats().resumes(), 0U);
}

TEST_F(RemoteFailover, AResultThatCannotBeReadEndsTheMatchAndNoLaterOneTakesItsPlace) {
  const auto match = ClientWith([](const Exchange& e) {
                       if (!IsResult(e, 3)) return absl::OkStatus();
                       v1::FrameResult& result = *e.response.mutable_result();
                       result.GetReflection()->MutableUnknownFields(&result)->AddLengthDelimited(
                           v1::FrameResult::kHitsFieldNumber, "\xff");
                       return absl::OkStatus();
                     }).Open(input_.setup());
  EXPECT_OK(PlayExpecting(*match, input_, unbroken_, 0, 3));
  for (int i = 3; i < 6; ++i) EXPECT_OK(match->Submit(input_.frames(i)));
  EXPECT_TRUE(Eventually([&] { return match->stats().frames_resolved() == 6; }));
  v1::FrameResult result;
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(match->Poll(result).status(),
                Fails(absl::StatusCode::kInternal,
                      "frame 3 cannot be read (frames 3 to 5 are unresolved)"));
  }
  EXPECT_EQ(match->stats().frames_resolved(), 3U);
}

TEST_F(RemoteFailover, AResultThatIsUsedAgainKeepsNothingOfTheLast) {
  const auto match =
      ClientWith([](const Exchange&) { return absl::OkStatus(); }).Open(input_.setup());
  google::protobuf::Arena arena;
  v1::FrameResult on_heap;
  v1::FrameResult* const results[] = {&on_heap, on_heap.New(&arena)};
  for (int i = 0; i < input_.frames_size(); ++i) {
    EXPECT_OK(match->Submit(input_.frames(i)));
    ASSERT_TRUE(Must(match->Wait(*results[i % 2], kPatience)));
    ASSERT_EQ(results[i % 2]->SerializeAsString(), unbroken_[i].SerializeAsString()) << i;
  }
}

TEST_F(RemoteFailover, BothBuildsCountARoundTripFromTheTimeThatTheyAreGiven) {
  constexpr std::chrono::seconds kSpentPacking{30};
  const v1::ClientOptions options =
      Must(CompleteOptions(FromYaml<v1::ClientOptions>("matches_per_stream: 1")));
  const auto make_replicas = [] {
    return std::make_unique<FakeReplicas>([](const Exchange&) { return absl::OkStatus(); });
  };
  for (const auto& backend :
       {MakeFailoverBackend(options, make_replicas), Must(MakeEmbeddedBackend(options))}) {
    const std::unique_ptr<Link> link = backend->Open(input_.setup());
    ASSERT_OK(link->Send(input_.frames(0), Clock::now() - kSpentPacking));
    v1::FrameResult result;
    Clock::duration round_trip = {};
    ASSERT_TRUE(Must(link->Receive(result, round_trip, Clock::now() + kPatience)));
    EXPECT_GE(round_trip, kSpentPacking);
  }
}

}  // namespace
}  // namespace hindsight::sdk
