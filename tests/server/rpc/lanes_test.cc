// Many matches on one stream to a real server: through the SDK, and with none.
#include <csignal>
#include <map>

#include "service/formats/lanes.h"
#include "tests/server/rpc/raw_client.h"
#include "tests/support/costly_match.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

double SharedStreamsOf(const ServerProcess& server) {
  return server.Metric("grpc_server_started_total", "\"RunMatches\"");
}

// The matches of one process, each with input of its own.
class Rooms {
 public:
  static constexpr int kFrames = 90;

  Rooms(const sdk::Client& client, size_t count) {
    for (uint64_t seed = 1; seed <= count; ++seed) {
      inputs_.push_back(RandomMatch({.seed = seed, .frames = kFrames}));
      expected_.push_back(PlayUnbroken(inputs_.back()));
      matches_.push_back(client.Open(inputs_.back().setup()));
    }
  }

  void Submit(int from, int to) {
    for (int frame = from; frame < to; ++frame) {
      for (size_t i = 0; i < matches_.size(); ++i) {
        ASSERT_OK(matches_[i]->Submit(inputs_[i].frames(frame)));
      }
    }
  }

  // They must be an unbroken run's.
  void ExpectResults(int from, int to) {
    for (size_t i = 0; i < matches_.size(); ++i) {
      for (int frame = from; frame < to; ++frame) {
        v1::FrameResult result;
        ASSERT_TRUE(Must(matches_[i]->Wait(result, kPatience)));
        ASSERT_EQ(result.SerializeAsString(), expected_[i][frame].SerializeAsString())
            << i << ", " << frame;
      }
    }
  }

  void Play(int from, int to) {
    Submit(from, to);
    ExpectResults(from, to);
  }

  uint32_t resumes() const {
    uint32_t total = 0;
    for (const auto& match : matches_) total += match->stats().resumes();
    return total;
  }
  void Close() { matches_.clear(); }

 private:
  std::vector<v1::SimulateRequest> inputs_;
  std::vector<std::vector<v1::FrameResult>> expected_;
  std::vector<std::unique_ptr<sdk::Match>> matches_;
};

TEST(Lanes, MatchesShareOneStreamAndEachCountsAsACallOfItsOwn) {
  for (const char* workers : {"1", "2"}) {
    const ServerProcess server({"--workers", workers});
    Rooms rooms(ClientOf(Addressed(server)), 40);
    rooms.Play(0, Rooms::kFrames);
    EXPECT_EQ(SharedStreamsOf(server), 1);
    EXPECT_EQ(server.Metric("hindsight_matches"), 40);
    EXPECT_LT(server.Metric("grpc_server_msg_received_total", "\"RunMatches\""),
              40 * Rooms::kFrames / 2);
    rooms.Close();
    EXPECT_TRUE(Eventually([&] {
      return server.Metric("grpc_server_handled_total", "\"OK\",grpc_method=\"RunMatch\"") == 40;
    }));
    EXPECT_EQ(server.Metric("hindsight_matches"), 0);
  }
}

TEST(Lanes, AMatchThatFailsOrIsClosedOrIsNeverReadTouchesNoOther) {
  const ServerProcess server({"--workers", "1", "--max-message-mib", "1"});
  const sdk::Client client = ClientOf(Addressed(server) + ", max_buffered_mib: 4");
  Rooms rooms(client, 4);
  rooms.Play(0, 30);
  rooms.Submit(30, 60);

  const auto setup = FromYaml<v1::MatchSetup>("ruleset: {}");
  const auto end_after = [&](const v1::MatchSetup& given, const std::vector<v1::Frame>& frames) {
    const auto match = client.Open(given);
    for (const v1::Frame& frame : frames) std::ignore = match->Submit(frame);
    Eventually([&] { return !match->status().ok(); });
    return match->status();
  };
  v1::Frame huge;
  huge.set_packed_poses(std::string(size_t{3} << 20, 'x'));
  EXPECT_THAT(end_after(FromYaml<v1::MatchSetup>("ruleset_name: nothing"), {}),
              Fails(absl::StatusCode::kNotFound, "nothing"));
  EXPECT_THAT(end_after(setup, {FromYaml<v1::Frame>("time_us: 5000000"), {}}),
              Fails(absl::StatusCode::kInvalidArgument, "time"));
  EXPECT_THAT(end_after(setup, {huge}),
              Fails(absl::StatusCode::kResourceExhausted, "max-message-mib"));

  v1::Frame noisy;
  while (noisy.commands_size() < 1000) {
    noisy.add_commands()->mutable_reload()->set_weapon(std::string(50, 'x'));
  }
  const auto unread = client.Open(setup);
  while (unread->Submit(noisy).ok()) {
  }
  EXPECT_OK(client.Open(setup)->Submit(noisy));

  rooms.ExpectResults(30, 60);
  rooms.Play(60, Rooms::kFrames);
  EXPECT_OK(unread->status());
  EXPECT_EQ(rooms.resumes(), 0U);
  EXPECT_EQ(SharedStreamsOf(server), 1);
}

TEST(Lanes, AMatchThatIsStuckWithAFloodBehindItHoldsUpNoOther) {
  const ServerProcess server({"--workers", "1"});
  const sdk::Client client = ClientOf(Addressed(server));
  Rooms rooms(client, 4);
  const v1::SimulateRequest input = MatchWithACostlyFrame();
  const auto stuck = client.Open(input.setup());
  for (const v1::Frame& frame : input.frames()) ASSERT_OK(stuck->Submit(frame));
  // Some 10 MB, and minutes of work.
  v1::Frame flood = *input.frames().rbegin();
  flood.set_packed_poses(std::string(10'000, 'x'));
  constexpr uint64_t kFloodFrames = 1000;
  for (uint64_t i = 0; i < kFloodFrames; ++i) ASSERT_OK(stuck->Submit(flood));

  for (int frame = 0; frame < Rooms::kFrames; ++frame) rooms.Play(frame, frame + 1);
  EXPECT_LT(stuck->stats().frames_resolved(), kFloodFrames / 2);
  EXPECT_EQ(SharedStreamsOf(server), 1);
}

TEST(Lanes, EveryMatchOfAStreamGetsAnUnbrokenRunsResultsWhateverBecomesOfItsReplica) {
  for (const int signal : {SIGKILL, SIGSTOP, SIGTERM}) {
    const std::string spare_address = ReserveAddress();
    ServerProcess first({"--drain-timeout-seconds", "600"});
    Rooms rooms(ClientOf(absl::StrCat("addresses: ['", first.address(), "', '", spare_address, "']",
                                      signal == SIGSTOP ? ", silence_timeout_ms: 1500" : "")),
                12);
    rooms.Play(0, 30);
    const ServerProcess spare({}, spare_address);
    rooms.Submit(30, 45);
    first.Signal(signal);
    rooms.Submit(45, 60);
    rooms.ExpectResults(30, 60);
    if (signal == SIGTERM) {
      EXPECT_EQ(first.Wait(), 0);
      EXPECT_EQ(SharedStreamsOf(spare), 1);
    }
    rooms.Play(60, Rooms::kFrames);
    EXPECT_GE(rooms.resumes(), 12U) << signal;
  }
}

// A RunMatches call with no SDK in between.
class RawLanes {
 public:
  explicit RawLanes(const std::string& address, const std::string& token = "") {
    if (!token.empty()) context_.AddMetadata("authorization", "Bearer " + token);
    stream_ = v1::CombatService::NewStub(PlainChannel(address))->RunMatches(&context_);
  }
  ~RawLanes() { context_.TryCancel(); }

  void Write(const v1::RunMatchesRequest& request) { stream_->Write(request); }
  void Write(const std::string& piece_yaml, const std::string& data = "") {
    v1::RunMatchesRequest request;
    *request.add_pieces() = FromYaml<v1::RequestPiece>(piece_yaml);
    request.mutable_pieces(0)->set_data(data);
    Write(request);
  }
  void Open(uint32_t lane) {
    Write(absl::StrCat("{opens: true, lane: ", lane, "}"), Encoded("setup: {ruleset: {}}"));
  }

  // The lane's next piece that has data or an end.
  v1::ResponsePiece Next(uint32_t lane) {
    v1::RunMatchesResponse response;
    while (waiting_[lane].empty() && stream_->Read(&response)) {
      for (const v1::ResponsePiece& piece : response.pieces()) {
        if (!piece.data().empty() || piece.has_end()) waiting_[piece.lane()].push_back(piece);
      }
    }
    if (waiting_[lane].empty()) throw std::runtime_error("the stream has ended");
    v1::ResponsePiece piece = waiting_[lane].front();
    waiting_[lane].pop_front();
    return piece;
  }
  absl::Status EndOf(uint32_t lane) {
    v1::ResponsePiece piece;
    while (!piece.has_end()) piece = Next(lane);
    return {static_cast<absl::StatusCode>(piece.end().code()), piece.end().message()};
  }
  absl::Status AwaitEnd(bool ends_writes = false) {
    if (ends_writes) stream_->WritesDone();
    for (v1::RunMatchesResponse response; stream_->Read(&response);) {
    }
    return ToStatus(stream_->Finish());
  }

  static std::string Encoded(const std::string& request_yaml) {
    return FromYaml<v1::RunMatchRequest>(request_yaml).SerializeAsString();
  }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::RunMatchesRequest, v1::RunMatchesResponse>> stream_;
  std::map<uint32_t, std::deque<v1::ResponsePiece>> waiting_;
};

TEST(Lanes, ALaneThatBreaksTheRulesEndsAloneAndIsToldWhich) {
  const ServerProcess server({"--max-matches", "5"});
  RawLanes raw(server.address());
  for (uint32_t lane = 1; lane <= 6; ++lane) raw.Open(lane);
  EXPECT_TRUE(raw.Next(6).end().try_elsewhere());
  raw.Open(2);
  EXPECT_THAT(raw.EndOf(2), Fails(absl::StatusCode::kInvalidArgument, "opened twice"));
  raw.Write("{lane: 3, has_more: true}", "x");
  EXPECT_THAT(raw.EndOf(3), Fails(absl::StatusCode::kInvalidArgument, "1 KiB to 64 KiB"));
  raw.Write("{lane: 4}", std::string(lanes::kFirstCredit, 'x'));
  EXPECT_THAT(raw.EndOf(4), Fails(absl::StatusCode::kInvalidArgument, "overdrawn"));
  raw.Write("{lane: 5}", "\xff");
  EXPECT_THAT(raw.EndOf(5),
              Fails(absl::StatusCode::kInvalidArgument, "not a valid RunMatchRequest"));
  raw.Write("{lane: 77}", "for no lane");

  raw.Write("{lane: 1, close: CLOSE_DONE}", RawLanes::Encoded("frame: {}"));
  v1::RunMatchResponse response;
  EXPECT_TRUE(response.ParseFromString(raw.Next(1).data()) && response.has_ready());
  const v1::ResponsePiece last = raw.Next(1);
  EXPECT_TRUE(response.ParseFromString(last.data()) && response.has_result());
  EXPECT_OK(raw.AwaitEnd(/*ends_writes=*/true));
  EXPECT_EQ(server.Metric("hindsight_matches"), 0);
}

TEST(Lanes, AStreamEndsIfItCarriesNothingOrSendsTooMuchAtOnce) {
  const ServerProcess server({"--setup-timeout-seconds", "1"});
  EXPECT_THAT(RawLanes(server.address()).AwaitEnd(),
              Fails(absl::StatusCode::kUnavailable, "no match"));
  RawLanes raw(server.address());
  raw.Open(1);
  raw.Write("{lane: 1}", std::string(lanes::kLargestRequest, 'x'));
  EXPECT_THAT(raw.AwaitEnd(), Fails(absl::StatusCode::kInvalidArgument, "over 1 MiB"));
  EXPECT_EQ(server.Metric("hindsight_matches"), 0);
}

TEST(Lanes, ATokenThatHasBeenWithdrawnOpensNoMoreLanes) {
  const ScratchFolder folder;
  const std::string old_token(32, 'a');
  ServerProcess server({"--token-file", folder.Write("tokens", old_token)});
  EXPECT_THAT(RawLanes(server.address()).AwaitEnd(),
              Fails(absl::StatusCode::kUnauthenticated, "token"));
  RawLanes raw(server.address(), old_token);
  raw.Open(1);
  EXPECT_FALSE(raw.Next(1).has_end());
  folder.Write("tokens", std::string(32, 'b'));
  uint32_t lane = 1;
  EXPECT_TRUE(Eventually([&] {
    ++lane;
    raw.Open(lane);
    return raw.Next(lane).end().code() == grpc::UNAUTHENTICATED;
  }));
  raw.Write("{lane: 1}", RawLanes::Encoded("frame: {}"));
  EXPECT_FALSE(raw.Next(1).has_end());
}

TEST(Lanes, AnyPiecesInAnyOrderLeaveTheServerWellAndEmpty) {
  ServerProcess server({"--workers", "2", "--max-matches", "6"});
  const std::vector<std::string> data = {"", RawLanes::Encoded("setup: {ruleset: {}}"),
                                         RawLanes::Encoded("frame: {}"),
                                         RawLanes::Encoded("frame: {}"), std::string(2000, 'x')};
  Random random(27);
  for (int stream = 0; stream < 150; ++stream) {
    RawLanes raw(server.address());
    for (int message = 0; message < 20; ++message) {
      v1::RunMatchesRequest request;
      while (random.Chance(0.85)) {
        v1::RequestPiece& piece = *request.add_pieces();
        piece.set_lane(random.Below(10));
        piece.set_opens(random.Chance(0.2));
        piece.set_data(data[piece.opens() ? 1 : random.Below(data.size())]);
        piece.set_has_more(random.Chance(0.05));
        if (random.Chance(0.1)) {
          piece.set_close(static_cast<v1::RequestPiece::Close>(1 + random.Below(2)));
        }
      }
      raw.Write(request);
    }
    if (stream % 2 == 0) {
      ASSERT_OK(raw.AwaitEnd(/*ends_writes=*/true));
    }
  }
  EXPECT_TRUE(Eventually([&] { return server.Metric("hindsight_matches") == 0; }));
  EXPECT_GT(server.Metric("hindsight_frames_total"), 0);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

}  // namespace
}  // namespace hindsight
