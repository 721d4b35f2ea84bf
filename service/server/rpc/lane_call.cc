#include "service/server/rpc/lane_call.h"

#include <protozero/pbf_writer.hpp>

#include "service/formats/lanes.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

grpc::Slice SliceOwning(std::string bytes) {
  auto* const owned = new std::string(std::move(bytes));
  return {owned->data(), owned->size(), [](void* held) { delete static_cast<std::string*>(held); },
          owned};
}

}  // namespace

void LaneCall::Receive(v1::RequestPiece& piece) {
  if (is_closed_) return;
  const size_t bytes = piece.data().size();
  credit_spent_ += lanes::CreditFor(bytes);
  if (credit_spent_ > lanes::kFirstCredit) return Refuse("the lane has overdrawn its credit");
  if (piece.has_more() && (bytes < lanes::kSmallestPart || bytes > lanes::kLargestPart)) {
    return Refuse(
        absl::StrCat("a part with has_more must be 1 KiB to 64 KiB, not ", bytes, " bytes"));
  }
  if (bytes > 0) arrived_.push_back({std::move(*piece.mutable_data()), piece.has_more()});
  if (piece.close() != v1::RequestPiece::CLOSE_UNSPECIFIED) return Close(piece.close());
  Assemble();
}

void LaneCall::Close(v1::RequestPiece::Close how) {
  is_closed_ = true;
  if (how != v1::RequestPiece::CLOSE_CANCEL) return Assemble();
  is_cancelled_ = true;
  responses_.clear();
  bytes_sent_ = 0;
  bytes_unsent_ = 0;
  EndWrite(/*ok=*/false);
  DropRequests();
}

void LaneCall::Refuse(absl::string_view why) {
  End(absl::InvalidArgumentError(why));
  DropRequests();
}

void LaneCall::DropRequests() {
  is_closed_ = true;
  arrived_.clear();
  Assemble();
}

void LaneCall::StartRead(grpc::ByteBuffer& request) {
  request_ = &request;
  Expect(read_);
  Assemble();
}

void LaneCall::Assemble() {
  const size_t max_bytes = shared_.options.host.max_message_mib * kBytesPerMib;
  while (request_ != nullptr && !arrived_.empty()) {
    Part part = std::move(arrived_.front());
    arrived_.pop_front();
    credit_owed_ += lanes::CreditFor(part.data.size());
    request_bytes_ += part.data.size();
    request_parts_.push_back(SliceOwning(std::move(part.data)));
    // One that is too large is refused for its size, before it is parsed.
    if (!part.has_more || request_bytes_ > max_bytes) EndRead(/*ok=*/true);
  }
  if (request_ != nullptr && is_closed_) EndRead(/*ok=*/false);
  if (credit_owed_ > lanes::kMostCreditKeptBack) AskToSend();
}

void LaneCall::EndRead(bool ok) {
  if (ok) {
    grpc::ByteBuffer whole(request_parts_.data(), request_parts_.size());
    request_->Swap(&whole);
  }
  request_ = nullptr;
  request_parts_.clear();
  request_bytes_ = 0;
  worker_.Defer(read_, ok);
}

bool LaneCall::StartWrite(grpc::ByteBuffer& response) {
  if (is_cancelled_) return true;
  const grpc::Status is_whole = response.TrySingleSlice(&responses_.emplace_back());
  HINDSIGHT_CHECK(is_whole.ok());
  bytes_unsent_ += responses_.back().size();
  AskToSend();
  // A lane with much unsent takes no more requests, and so holds little for a client that is slow.
  is_writing_ = bytes_unsent_ > lanes::kLargestPart;
  if (is_writing_) Expect(written_);
  return !is_writing_;
}

void LaneCall::EndWrite(bool ok) {
  if (is_writing_) worker_.Defer(written_, ok);
  is_writing_ = false;
}

void LaneCall::StartFinish(const grpc::Status& status) {
  status_ = status;
  Expect(finished_);
  Expect(gone_);
  DropRequests();
  AskToSend();
}

void LaneCall::AskToSend() {
  if (is_waiting_to_send_) return;
  is_waiting_to_send_ = true;
  stream_.WantsToSend(*this);
}

LaneCall::Left LaneCall::TakePiece(std::string& response) {
  using Piece = v1::ResponsePiece;
  protozero::pbf_writer pieces(response);
  protozero::pbf_writer piece(pieces, v1::RunMatchesResponse::kPiecesFieldNumber);
  piece.add_uint32(Piece::kLaneFieldNumber, number_);
  piece.add_uint32(Piece::kCreditFieldNumber, static_cast<uint32_t>(credit_owed_));
  credit_spent_ -= credit_owed_;
  credit_owed_ = 0;

  if (!responses_.empty()) {
    const grpc::Slice& first = responses_.front();
    const size_t bytes = std::min(first.size() - bytes_sent_, lanes::kLargestPart);
    piece.add_bytes(Piece::kDataFieldNumber,
                    reinterpret_cast<const char*>(first.begin()) + bytes_sent_, bytes);
    bytes_sent_ += bytes;
    bytes_unsent_ -= bytes;
    if (bytes_sent_ < first.size()) {
      piece.add_bool(Piece::kHasMoreFieldNumber, true);
    } else {
      responses_.pop_front();
      bytes_sent_ = 0;
    }
  }
  if (bytes_unsent_ <= lanes::kLargestPart) EndWrite(/*ok=*/true);
  if (!responses_.empty()) return Left::kMore;
  if (!status_) {
    is_waiting_to_send_ = false;
    return Left::kNothing;
  }
  Piece::End end;
  end.set_code(status_->error_code());
  end.set_message(status_->error_message());
  end.set_try_elsewhere(advises_retry_);
  piece.add_message(Piece::kEndFieldNumber, end.SerializeAsString());
  return Left::kLaneEnded;
}

void LaneCall::OnEndSent(bool ok) {
  worker_.Defer(finished_, ok && !is_cancelled_);
  worker_.Defer(gone_, /*ok=*/true);
}

}  // namespace hindsight
