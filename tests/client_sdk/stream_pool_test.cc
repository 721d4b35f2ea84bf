// Which matches share a stream, and what a shared stream sends.
#include "client_sdk/src/remote/stream_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/formats/lanes.h"
#include "tests/support/eventually.h"
#include "tests/support/fixtures.h"

namespace hindsight::sdk {
namespace {

// Keeps what is written to each call, and answers nothing.
class NotedCalls : public Transport {
 public:
  struct Call {
    Method method;
    std::weak_ptr<StreamListener> listener;
    std::vector<v1::RunMatchesRequest> requests;
    bool has_ended = false;
  };

  void Watch(std::weak_ptr<StreamListener> /*listener*/) override {}
  std::unique_ptr<Stream> Connect(Method method, const Endpoint& /*endpoint*/,
                                  const std::string& /*token*/,
                                  std::weak_ptr<StreamListener> listener,
                                  uint64_t /*stream_id*/) override {
    const std::lock_guard lock(mutex_);
    calls_.push_back({method, std::move(listener)});
    return std::make_unique<Noted>(mutex_, calls_.back());
  }

  size_t count() const {
    const std::lock_guard lock(mutex_);
    return calls_.size();
  }
  Call At(size_t index) const {
    const std::lock_guard lock(mutex_);
    return calls_.at(index);
  }
  size_t BytesOn(uint32_t lane) const {
    size_t bytes = 0;
    for (const v1::RunMatchesRequest& request : At(0).requests) {
      for (const v1::RequestPiece& piece : request.pieces()) {
        if (piece.lane() == lane) bytes += piece.data().size();
      }
    }
    return bytes;
  }

 private:
  class Noted : public Stream {
   public:
    Noted(std::mutex& mutex, Call& call) : mutex_(mutex), call_(call) {}
    ~Noted() override {
      const std::lock_guard lock(mutex_);
      call_.has_ended = true;
    }
    void Write(std::shared_ptr<const std::string> /*request*/, bool /*as_refill*/) override {}
    void WriteJoined(std::string head, std::shared_ptr<const std::string> tail) override {
      const std::lock_guard lock(mutex_);
      EXPECT_TRUE(call_.requests.emplace_back().ParseFromString(head + *tail));
    }
    void CloseGently() override {}

   private:
    std::mutex& mutex_;
    Call& call_;
  };

  mutable std::mutex mutex_;
  std::deque<Call> calls_;
};

struct PooledMatch : StreamListener {
  bool OnResponse(uint64_t /*stream_id*/, const std::string& response) override {
    heard.push_back(response);
    return false;
  }
  void OnEnd(uint64_t /*stream_id*/, const absl::Status& status, bool try_elsewhere) override {
    heard.push_back(absl::StrCat(status.ToString(), try_elsewhere ? ", so try elsewhere" : ""));
  }
  void OnTick() override {}

  std::vector<std::string> heard;
  uint64_t last_serial = 0;
  std::unique_ptr<Stream> stream;
};

class StreamSharing : public testing::Test {
 protected:
  PooledMatch& Open(const std::string& address = "a", const std::string& token = "") {
    matches_.push_back(std::make_shared<PooledMatch>());
    Move(matches_.size() - 1, address, token);
    return *matches_.back();
  }

  void Move(size_t index, const std::string& address = "a", const std::string& token = "",
            bool is_suspect = false) {
    PooledMatch& match = *matches_[index];
    match.stream =
        pool_.Connect({address}, token, {matches_[index], 1, is_suspect, match.last_serial});
  }

  void Answer(const std::string& pieces_yaml) {
    const auto response = FromYaml<v1::RunMatchesResponse>("pieces: " + pieces_yaml);
    calls_.At(0).listener.lock()->OnResponse(0, response.SerializeAsString());
  }

  static void Send(PooledMatch& match, size_t bytes) {
    match.stream->Write(std::make_shared<const std::string>(bytes, 'x'), /*as_refill=*/false);
  }

  NotedCalls calls_;
  StreamPool pool_{calls_, /*matches_per_stream=*/100};
  std::vector<std::shared_ptr<PooledMatch>> matches_;
};

TEST_F(StreamSharing, MatchesShareAStreamUntilItIsFullAndItEndsWithTheLast) {
  for (int i = 0; i < 101; ++i) Open();
  EXPECT_EQ(calls_.count(), 2U);
  Open("b");
  Open("a", "another token");
  EXPECT_EQ(calls_.count(), 4U);
  matches_.erase(matches_.begin() + 1, matches_.end());
  EXPECT_FALSE(calls_.At(0).has_ended);
  matches_.clear();
  EXPECT_TRUE(calls_.At(0).has_ended);
}

TEST_F(StreamSharing, MatchesThatMoveGoToNewerStreamsInGroupsAndASuspectGoesAlone) {
  for (int i = 0; i < 66; ++i) Open();
  for (size_t i = 0; i < 65; ++i) Move(i);
  EXPECT_EQ(calls_.count(), 4U) << "the first, and one for each 32";
  Move(65, "a", "", /*is_suspect=*/true);
  EXPECT_EQ(calls_.At(4).method, Method::kRunMatch);
}

TEST_F(StreamSharing, AReplicaWithNoRunMatchesGetsAStreamForEachMatch) {
  const PooledMatch& match = Open();
  calls_.At(0).listener.lock()->OnEnd(0, absl::UnimplementedError(""), /*try_elsewhere=*/false);
  EXPECT_THAT(match.heard, testing::ElementsAre("UNIMPLEMENTED: , so try elsewhere"));
  Move(0);
  Open("b");
  EXPECT_EQ(calls_.At(1).method, Method::kRunMatch);
  EXPECT_EQ(calls_.At(2).method, Method::kRunMatches);
}

TEST_F(StreamSharing, AFloodStopsAtItsCreditAndOthersGoPastIt) {
  PooledMatch& flood = Open();
  PooledMatch& other = Open();
  Send(flood, 3 * lanes::kFirstCredit);
  Send(other, 10);
  ASSERT_TRUE(Eventually([&] { return calls_.BytesOn(2) == 10; }));
  EXPECT_EQ(calls_.BytesOn(1), lanes::kFirstCredit - lanes::kLargestPart);
  Answer("[{lane: 1, credit: 2000000}]");
  EXPECT_EQ(calls_.BytesOn(1), 3 * lanes::kFirstCredit);
}

TEST_F(StreamSharing, ARequestThatIsHeldGoesByItselfOrAtOnceForAWaiter) {
  for (int i = 0; i < 100; ++i) Open();
  for (const auto& match : matches_) Send(*match, 10);
  EXPECT_TRUE(Eventually([&] { return calls_.BytesOn(100) == 10; }));
  EXPECT_LT(calls_.At(0).requests.size(), 100U);
  Send(*matches_[0], 10);
  matches_[0]->stream->Flush();
  EXPECT_EQ(calls_.BytesOn(1), 20U);
}

TEST_F(StreamSharing, EachMatchHearsItsOwnResponsesWholeAndItsOwnEnd) {
  const PooledMatch& first = Open();
  const PooledMatch& second = Open();
  // In base 64: "ab", "x", "cd" and "no".
  Answer("[{lane: 1, data: YWI=, has_more: true}, {lane: 2, data: eA==}, {lane: 9, data: eA==}]");
  Answer(
      "[{lane: 2, end: {code: 3, message: bm8=}}, {lane: 1, data: Y2Q=}, {lane: 2, data: eA==}]");
  calls_.At(0).listener.lock()->OnResponse(0, "\xff");
  EXPECT_THAT(first.heard, testing::ElementsAre("abcd", "INTERNAL: its answer cannot be read"));
  EXPECT_THAT(second.heard, testing::ElementsAre("x", "INVALID_ARGUMENT: no"));
}

}  // namespace
}  // namespace hindsight::sdk
