#include "client_sdk/src/remote/shared_stream.h"

#include <protozero/pbf_writer.hpp>

#include "service/formats/lanes.h"

namespace hindsight::sdk {
namespace {

// How long requests are held after a write. With few matches there is little to gain, and one
// match alone never waits.
constexpr std::chrono::microseconds kHoldForEachOtherLane{20};
constexpr std::chrono::microseconds kLongestHold{1000};

}  // namespace

class SharedStream::LaneHandle : public Stream {
 public:
  LaneHandle(std::shared_ptr<SharedStream> shared, uint32_t number)
      : shared_(std::move(shared)), number_(number) {}
  ~LaneHandle() override { shared_->Leave(number_, gently_); }

  void Write(std::shared_ptr<const std::string> request, bool as_refill) override {
    shared_->Write(number_, AsOutgoing(std::move(request), as_refill));
  }
  void WriteJoined(std::string head, std::shared_ptr<const std::string> tail) override {
    shared_->Write(number_, {std::move(head), std::move(tail)});
  }
  void CloseGently() override { gently_ = true; }
  void Flush() override { shared_->FlushLane(number_); }

 private:
  const std::shared_ptr<SharedStream> shared_;
  const uint32_t number_;
  bool gently_ = false;
};

std::unique_ptr<Stream> SharedStream::Connect(Transport& transport, const Endpoint& endpoint,
                                              const std::string& token,
                                              std::weak_ptr<StreamListener> listener,
                                              uint64_t stream_id) {
  const MutexLock lock(mutex_);
  call_ =
      transport.Connect(Method::kRunMatches, endpoint, token, weak_from_this(), /*stream_id=*/0);
  return AddLane({std::move(listener), stream_id});
}

std::unique_ptr<Stream> SharedStream::OpenLane(std::weak_ptr<StreamListener> listener,
                                               uint64_t stream_id, size_t max_lanes) {
  const MutexLock lock(mutex_);
  if (!call_ || lanes_.size() >= max_lanes) return nullptr;
  return AddLane({std::move(listener), stream_id});
}

std::unique_ptr<Stream> SharedStream::AddLane(Recipient recipient) {
  ++last_number_;
  lanes_[last_number_] = {.recipient = std::move(recipient), .credit = lanes::kFirstCredit};
  return std::make_unique<LaneHandle>(shared_from_this(), last_number_);
}

void SharedStream::Write(uint32_t number, Outgoing request) {
  const MutexLock lock(mutex_);
  const auto found = lanes_.find(number);
  if (found == lanes_.end() || !call_) return;
  Lane& lane = found->second;
  if (lane.writes == lane.writes_answered) ++lanes_owed_answers_;
  ++lane.writes;
  lane.requests.push_back(std::move(request));
  GetInLine(number, lane);

  if (is_flush_booked_) return;
  const auto others = static_cast<int64_t>(lanes_.size() - 1);
  const Clock::time_point due = last_sent_ + std::min(kHoldForEachOtherLane * others, kLongestHold);
  if (Clock::now() >= due) return SendReady();
  is_flush_booked_ = true;
  flush_at_(due, weak_from_this());
}

void SharedStream::GetInLine(uint32_t number, Lane& lane) {
  if (lane.is_in_line || lane.requests.empty()) return;
  lane.is_in_line = true;
  line_.push_back(number);
}

bool SharedStream::AddPiece(uint32_t number, Lane& lane, std::string& request) {
  using Piece = v1::RequestPiece;
  Outgoing& first = lane.requests.front();
  const size_t bytes = std::min(first.size(), lanes::kLargestPart);
  if (lanes::CreditFor(bytes) > lane.credit) return false;
  lane.credit -= lanes::CreditFor(bytes);

  protozero::pbf_writer pieces(request);
  protozero::pbf_writer piece(pieces, v1::RunMatchesRequest::kPiecesFieldNumber);
  piece.add_uint32(Piece::kLaneFieldNumber, number);
  if (!lane.is_open) piece.add_bool(Piece::kOpensFieldNumber, true);
  lane.is_open = true;
  const std::string_view of_head = std::string_view(first.head).substr(0, bytes);
  const std::string_view of_rest =
      std::string_view(*first.rest).substr(first.offset, bytes - of_head.size());
  piece.add_bytes_vectored(Piece::kDataFieldNumber, of_head, of_rest);
  if (bytes == first.size()) {
    lane.requests.pop_front();
    return true;
  }
  piece.add_bool(Piece::kHasMoreFieldNumber, true);
  first.offset += of_rest.size();
  first.head.erase(0, of_head.size());
  return true;
}

// Lanes take turns, a piece at a time. Credit bounds what any one can put ahead of the others.
void SharedStream::SendReady(std::string request) {
  const auto send = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    call_->WriteJoined({}, std::make_shared<const std::string>(std::exchange(request, {})));
    last_sent_ = Clock::now();
  };
  while (!line_.empty()) {
    const uint32_t number = line_.front();
    line_.pop_front();
    const auto found = lanes_.find(number);
    if (found == lanes_.end()) continue;
    Lane& lane = found->second;
    lane.is_in_line = false;
    if (AddPiece(number, lane, request)) GetInLine(number, lane);
    if (request.size() >= lanes::kFullMessage) send();
  }
  if (!request.empty()) send();
}

void SharedStream::Flush() {
  const MutexLock lock(mutex_);
  is_flush_booked_ = false;
  if (call_) SendReady();
}

void SharedStream::FlushLane(uint32_t number) {
  const MutexLock lock(mutex_);
  const auto found = lanes_.find(number);
  if (call_ && found != lanes_.end() && found->second.is_in_line) SendReady();
}

void SharedStream::Remove(uint32_t number) {
  const Lane& lane = lanes_.at(number);
  if (lane.writes != lane.writes_answered) --lanes_owed_answers_;
  lanes_.erase(number);
}

void SharedStream::Leave(uint32_t number, bool gently) {
  const MutexLock lock(mutex_);
  if (!call_) return;
  if (const auto found = lanes_.find(number); found != lanes_.end()) {
    v1::RunMatchesRequest request;
    v1::RequestPiece& piece = *request.add_pieces();
    piece.set_lane(number);
    piece.set_close(gently ? v1::RequestPiece::CLOSE_DONE : v1::RequestPiece::CLOSE_CANCEL);
    Remove(number);
    SendReady(request.SerializeAsString());
  }
  if (!lanes_.empty()) return;
  if (gently) call_->CloseGently();
  call_.reset();
}

bool SharedStream::OnResponse(uint64_t /*stream_id*/, const std::string& response) {
  v1::RunMatchesResponse pieces;
  if (!pieces.ParseFromString(response)) {
    OnEnd(0, absl::InternalError("its answer cannot be read"), /*try_elsewhere=*/false);
    return true;
  }
  for (v1::ResponsePiece& piece : *pieces.mutable_pieces()) Deliver(piece);
  const MutexLock lock(mutex_);
  return lanes_owed_answers_ > 0 || lanes_.empty();
}

void SharedStream::Deliver(v1::ResponsePiece& piece) {
  if (const std::optional<Arrival> arrival = TakePiece(piece)) {
    const auto listener = arrival->recipient.listener.lock();
    const bool expects_more =
        listener && listener->OnResponse(arrival->recipient.stream_id, arrival->response);
    NoteAnswered(piece.lane(), expects_more ? 0 : arrival->writes);
  }
  if (!piece.has_end()) return;
  const v1::ResponsePiece::End& end = piece.end();
  EndLane(piece.lane(), {static_cast<absl::StatusCode>(end.code()), end.message()},
          end.try_elsewhere());
}

std::optional<SharedStream::Arrival> SharedStream::TakePiece(v1::ResponsePiece& piece) {
  const MutexLock lock(mutex_);
  const auto found = lanes_.find(piece.lane());
  if (found == lanes_.end() || !call_) return std::nullopt;
  Lane& lane = found->second;
  lane.credit += piece.credit();
  if (!lane.is_in_line && !lane.requests.empty()) {
    GetInLine(piece.lane(), lane);
    SendReady();
  }
  if (piece.data().empty()) return std::nullopt;
  if (lane.response.empty()) {
    lane.response = std::move(*piece.mutable_data());
  } else {
    lane.response += piece.data();
  }
  if (!piece.has_more()) {
    return Arrival{lane.recipient, std::exchange(lane.response, {}), lane.writes};
  }
  // The rest is owed.
  if (lane.writes == lane.writes_answered) ++lanes_owed_answers_;
  lane.writes_answered = 0;
  return std::nullopt;
}

void SharedStream::NoteAnswered(uint32_t number, uint64_t writes) {
  const MutexLock lock(mutex_);
  const auto found = lanes_.find(number);
  if (found == lanes_.end()) return;
  Lane& lane = found->second;
  if (lane.writes != lane.writes_answered) --lanes_owed_answers_;
  lane.writes_answered = writes;
  if (lane.writes != lane.writes_answered) ++lanes_owed_answers_;
}

void SharedStream::EndLane(uint32_t number, const absl::Status& status, bool try_elsewhere) {
  Recipient recipient;
  {
    const MutexLock lock(mutex_);
    const auto found = lanes_.find(number);
    if (found == lanes_.end()) return;
    recipient = found->second.recipient;
    Remove(number);
  }
  if (const auto listener = recipient.listener.lock()) {
    listener->OnEnd(recipient.stream_id, status, try_elsewhere);
  }
}

std::vector<uint32_t> SharedStream::CloseToNewLanes() {
  const MutexLock lock(mutex_);
  call_.reset();
  std::vector<uint32_t> numbers;
  numbers.reserve(lanes_.size());
  for (const auto& [number, lane] : lanes_) numbers.push_back(number);
  return numbers;
}

void SharedStream::OnEnd(uint64_t /*stream_id*/, const absl::Status& status, bool try_elsewhere) {
  if (absl::IsUnimplemented(status)) *is_unknown_ = true;
  for (const uint32_t number : CloseToNewLanes()) {
    EndLane(number, status, try_elsewhere || *is_unknown_);
  }
}

}  // namespace hindsight::sdk
