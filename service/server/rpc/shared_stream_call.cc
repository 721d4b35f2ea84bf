// A RunMatches stream. It hands each piece to its lane, and sends together what the lanes have
// ready.
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "service/base/status_macros.h"
#include "service/formats/lanes.h"
#include "service/server/rpc/lane_call.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

// An answer waits for those of the frames that came with it, but no longer than this.
constexpr std::chrono::microseconds kLongestWaitForCompany{500};
// Only a client that does not read leaves so many, and it must not open lanes without end.
constexpr size_t kMaxLanesBeyondLimit = 1024;

class SharedStreamCall : public Call, public LaneCall::Stream {
 public:
  explicit SharedStreamCall(Worker& worker)
      : Call(worker, worker.shared().metrics.run_matches, own_context_) {
    shared_.service.RequestRunMatches(&context_, &stream_, &worker.queue(), &worker.queue(),
                                      Expect(accepted_));
  }

  void Tick(Clock::time_point now) override {
    if (!is_open_ || end_status_) return;
    if (living_lanes_ > 0) last_used_ = now;
    const uint32_t seconds = shared_.options.setup_timeout_seconds;
    if (now - last_used_ > std::chrono::seconds(seconds)) {
      AdviseRetry();
      end_status_ = absl::UnavailableError(
          absl::StrCat("the stream has carried no match for ", seconds, " seconds"));
    }
    Pump();
  }

  void WantsToSend(LaneCall& lane) override {
    const Clock::time_point now = Clock::now();
    if (senders_.empty()) first_wanted_ = now;
    senders_.push_back(&lane);
    FlushSoon(now);
  }

  void OnLaneGone() override {
    --living_lanes_;
    worker_.Defer(lane_gone_, /*ok=*/true);
  }

 private:
  void OnAccepted(bool ok) {
    if (!ok) return;
    AcceptSharedStream(worker_);
    is_open_ = true;
    last_used_ = Clock::now();
    if (const absl::Status begun = Begin(); !begun.ok()) end_status_ = begun;
    Pump();
  }

  void OnRead(bool ok) {
    is_reading_ = false;
    if (!ok) {
      EndLanes(absl::OkStatus(), v1::RequestPiece::CLOSE_DONE);
    } else if (const absl::Status taken = TakeRequest(); !taken.ok()) {
      EndLanes(taken, v1::RequestPiece::CLOSE_CANCEL);
    }
    Pump();
  }

  absl::Status TakeRequest() {
    series_.received->Increment();
    if (end_status_) return absl::OkStatus();
    if (inbox_.Length() > lanes::kLargestRequest) {
      return absl::InvalidArgumentError("a RunMatchesRequest is over 1 MiB");
    }
    v1::RunMatchesRequest request;
    RETURN_IF_ERROR(Parse(inbox_, request));
    inbox_.Clear();
    for (v1::RequestPiece& piece : *request.mutable_pieces()) {
      if (piece.opens()) RETURN_IF_ERROR(OpenLane(piece.lane()));
      const auto lane = lanes_.find(piece.lane());
      if (lane != lanes_.end()) lane->second->Receive(piece);
    }
    return absl::OkStatus();
  }

  absl::Status OpenLane(uint32_t number) {
    if (const auto open = lanes_.find(number); open != lanes_.end()) {
      open->second->Refuse(absl::StrCat("lane ", number, " was opened twice"));
      return absl::OkStatus();
    }
    if (living_lanes_ >= shared_.options.max_matches + kMaxLanesBeyondLimit) {
      AdviseRetry();
      return LimitReached("the stream has far more lanes than there is room for", "max-matches",
                          shared_.options.max_matches);
    }
    auto owned = std::make_unique<LaneCall>(worker_, context_, *this, number);
    LaneCall& lane = *owned;
    worker_.Adopt(std::move(owned));
    lanes_[number] = &lane;
    ++living_lanes_;
    Expect(lane_gone_);
    lane.Open();
    return absl::OkStatus();
  }

  void EndLanes(const absl::Status& status, v1::RequestPiece::Close how) {
    if (!end_status_) end_status_ = status;
    // Their own ends would hide the cause.
    if (how == v1::RequestPiece::CLOSE_CANCEL) is_broken_ = true;
    // A lane may flush as it closes, and so end others.
    std::vector<LaneCall*> open;
    open.reserve(lanes_.size());
    for (const auto& [number, lane] : lanes_) open.push_back(lane);
    for (LaneCall* const lane : open) lane->Close(how);
  }

  // Lanes take turns, a piece at a time.
  std::string TakePieces() {
    std::string response;
    while (!senders_.empty() && response.size() < lanes::kFullMessage) {
      LaneCall* const lane = senders_.front();
      senders_.pop_front();
      const LaneCall::Left left = lane->TakePiece(response);
      if (left == LaneCall::Left::kMore) senders_.push_back(lane);
      if (left != LaneCall::Left::kLaneEnded) continue;
      lanes_.erase(lane->number());
      ending_.push_back(lane);
    }
    return response;
  }

  // After the worker's backlog, which holds the frames that came with these.
  void FlushSoon(Clock::time_point now) {
    if (is_writing_ || senders_.empty()) return;
    if (worker_.backlog() == 0 || now - first_wanted_ > kLongestWaitForCompany) return Flush();
    if (is_flush_due_) return;
    is_flush_due_ = true;
    Expect(flush_);
    worker_.Defer(flush_, /*ok=*/true);
  }

  void Flush() {
    if (is_writing_ || senders_.empty()) return;
    is_writing_ = true;
    const grpc::Slice response(TakePieces());
    void* const tag = Expect(written_);
    if (is_broken_) return worker_.Defer(written_, /*ok=*/false);
    series_.sent->Increment();
    stream_.Write(grpc::ByteBuffer(&response, 1), tag);
  }

  void OnWritten(bool ok) {
    is_writing_ = false;
    for (LaneCall* const lane : ending_) lane->OnEndSent(ok);
    ending_.clear();
    if (!ok && !is_broken_) EndLanes(absl::CancelledError(), v1::RequestPiece::CLOSE_CANCEL);
    FlushSoon(Clock::now());
    Pump();
  }

  void Pump() {
    if (end_status_) {
      if (living_lanes_ > 0 || is_writing_ || is_finishing_) return;
      is_finishing_ = true;
      stream_.Finish(Conclude(*end_status_, /*match_id=*/""), Expect(finished_));
    } else if (!is_reading_) {
      is_reading_ = true;
      stream_.Read(&inbox_, Expect(read_));
    }
  }

  grpc::ServerContext own_context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&own_context_};
  Event accepted_{this, [this](bool ok) { OnAccepted(ok); }};
  Event read_{this, [this](bool ok) { OnRead(ok); }};
  Event written_{this, [this](bool ok) { OnWritten(ok); }};
  Event finished_{this, [this](bool ok) { OnFinished(ok); }};
  // It is expected once for each lane, and so the stream outlives them.
  Event lane_gone_{this, [this](bool) { Pump(); }};
  Event flush_{this, [this](bool) {
                 is_flush_due_ = false;
                 Flush();
               }};

  grpc::ByteBuffer inbox_;
  // Those whose last piece has not been taken.
  absl::flat_hash_map<uint32_t, LaneCall*> lanes_;
  std::deque<LaneCall*> senders_;
  // Those whose last piece is in the write under way.
  std::vector<LaneCall*> ending_;
  size_t living_lanes_ = 0;
  Clock::time_point first_wanted_;
  Clock::time_point last_used_;
  std::optional<absl::Status> end_status_;
  bool is_open_ = false;
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_flush_due_ = false;
  // Nothing more is written.
  bool is_broken_ = false;
  bool is_finishing_ = false;
};

}  // namespace

void AcceptSharedStream(Worker& worker) {
  worker.Adopt(std::make_unique<SharedStreamCall>(worker));
}

}  // namespace hindsight
