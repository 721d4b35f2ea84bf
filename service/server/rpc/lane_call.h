#pragma once

#include "service/server/rpc/match_call.h"

namespace hindsight {

// A match on one lane of a RunMatches stream. Its requests wait here, within its credit, so the
// stream can be read on whatever this match is doing.
class LaneCall : public MatchCall {
 public:
  // What a lane needs of its stream, which outlives it.
  class Stream {
   public:
    virtual ~Stream() = default;
    // It calls TakePiece, perhaps at once, until the lane has no more.
    virtual void WantsToSend(LaneCall& lane) = 0;
    virtual void OnLaneGone() = 0;
  };
  enum class Left : uint8_t { kMore, kNothing, kLaneEnded };

  LaneCall(Worker& worker, grpc::ServerContext& context, Stream& stream, uint32_t number)
      : MatchCall(worker, context), stream_(stream), number_(number) {}

  using MatchCall::Open;
  uint32_t number() const { return number_; }

  // It takes the piece's data.
  void Receive(v1::RequestPiece& piece);
  void Close(v1::RequestPiece::Close how);
  // For a client that has broken the rules of the lane.
  void Refuse(absl::string_view why);

  // Appends a piece to an encoded RunMatchesResponse.
  Left TakePiece(std::string& response);
  // Call it once after kLaneEnded. The lane may then be deleted.
  void OnEndSent(bool ok);

 private:
  struct Part {
    std::string data;
    bool has_more = false;
  };

  void StartRead(grpc::ByteBuffer& request) override;
  bool StartWrite(grpc::ByteBuffer& response) override;
  void StartFinish(const grpc::Status& status) override;
  void AdviseRetry() override { advises_retry_ = true; }

  // Carries on with the read under way, as far as the parts that have come allow.
  void Assemble();
  void EndRead(bool ok);
  void EndWrite(bool ok);
  void DropRequests();
  void AskToSend();

  Stream& stream_;
  const uint32_t number_;
  Event gone_{this, [this](bool) { stream_.OnLaneGone(); }};

  std::deque<Part> arrived_;
  // What the client has spent, and has not been given back. The second is ready to be.
  size_t credit_spent_ = 0;
  size_t credit_owed_ = 0;
  // Null unless a read is under way.
  grpc::ByteBuffer* request_ = nullptr;
  std::vector<grpc::Slice> request_parts_;
  size_t request_bytes_ = 0;
  bool is_closed_ = false;
  bool is_cancelled_ = false;

  std::deque<grpc::Slice> responses_;
  // Of the first response, and of them all.
  size_t bytes_sent_ = 0;
  size_t bytes_unsent_ = 0;
  bool is_writing_ = false;
  bool is_waiting_to_send_ = false;
  std::optional<grpc::Status> status_;
  bool advises_retry_ = false;
};

}  // namespace hindsight
