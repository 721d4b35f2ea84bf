#include "client_sdk/src/remote/remote_match.h"

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/formats/recording_format.h"

namespace hindsight::sdk {
namespace {

constexpr size_t kMaxNotices = 64;
}  // namespace

RemoteMatch::RemoteMatch(const Services& services, v1::MatchSetup setup, size_t first_address)
    : services_(services),
      failover_(services.options, services.levels, std::move(setup), first_address, Clock::now()),
      recording_(services.recorder) {}

void RemoteMatch::Open() {
  {
    const MutexLock lock(mutex_);
    Drive();
  }
  services_.transport.Watch(weak_from_this());
}

void RemoteMatch::Close() {
  const MutexLock lock(mutex_);
  recording_.Close();
  failover_.Close();
  Drive();
}

absl::Status RemoteMatch::Send(const v1::Frame& frame, Clock::time_point submitted) {
  std::string request = AsField(v1::RunMatchRequest::kFrameFieldNumber, frame);
  const MutexLock lock(mutex_);
  absl::Status status = failover_.Submit(std::move(request), submitted,
                                         {deliveries_.size(), delivery_bytes_}, Clock::now());
  Drive();
  return status;
}

void RemoteMatch::FlushIfWaiting() {
  const MutexLock lock(mutex_);
  if (HasResultOrError()) return;
  for (const auto& [id, stream] : streams_) stream->Flush();
}

void RemoteMatch::SpinUntilChanged(Clock::time_point deadline) const {
  uint64_t seen = 0;
  {
    const MutexLock lock(mutex_);
    if (HasResultOrError()) return;
    seen = changes_;
  }
  const auto until =
      std::min(deadline, Clock::now() + std::chrono::microseconds(services_.options.spin_us()));
  while (changes_ == seen && Clock::now() < until) {
  }
}

absl::StatusOr<std::optional<RemoteMatch::Delivery>> RemoteMatch::TakeDelivery(
    Clock::time_point deadline) {
  MutexLock lock(mutex_);
  while (!HasResultOrError()) {
    if (!lock.WaitUntil(changed_, deadline)) return std::nullopt;
  }
  if (deliveries_.empty()) return failover_.status();
  Delivery delivery = std::move(deliveries_.front());
  deliveries_.pop_front();
  delivery_bytes_ -= delivery.bytes();
  return delivery;
}

absl::StatusOr<bool> RemoteMatch::Receive(v1::FrameResult& result, Clock::duration& round_trip,
                                          Clock::time_point deadline) {
  if (deadline > Clock::now()) FlushIfWaiting();
  if (services_.options.spin_us() > 0) SpinUntilChanged(deadline);
  ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, TakeDelivery(deadline));
  if (!delivery) return false;
  if (delivery->result.Read(result)) {
    round_trip = delivery->round_trip;
    return true;
  }
  const MutexLock lock(mutex_);
  // Later results must not be delivered in its place.
  deliveries_.clear();
  delivery_bytes_ = 0;
  failover_.OnUnreadableResult(delivery->result.frame_index());
  Drive();
  return failover_.status();
}

absl::StatusOr<v1::MatchReady> RemoteMatch::WaitReady(Clock::time_point deadline) {
  MutexLock lock(mutex_);
  while (!failover_.ready() && failover_.status().ok()) {
    if (!lock.WaitUntil(changed_, deadline)) break;
  }
  if (const std::optional<v1::MatchReady>& ready = failover_.ready()) return *ready;
  RETURN_IF_ERROR(failover_.status());
  return absl::DeadlineExceededError("no replica has answered yet: " + failover_.last_error());
}

absl::Status RemoteMatch::status() const {
  const MutexLock lock(mutex_);
  return failover_.status();
}

v1::MatchStats RemoteMatch::stats() const {
  const MutexLock lock(mutex_);
  v1::MatchStats stats = failover_.stats();
  stats.set_results_waiting(deliveries_.size());
  stats.set_buffered_bytes(stats.buffered_bytes() + delivery_bytes_);
  return stats;
}

std::vector<Notice> RemoteMatch::TakeNotices() {
  const MutexLock lock(mutex_);
  std::vector<Notice> taken;
  taken.swap(notices_);
  return taken;
}

bool RemoteMatch::OnResponse(uint64_t stream_id, const std::string& response) {
  const bool expects_more = HandleResponse(stream_id, response);
  // With the mutex free, so that the waiter does not wake only to wait for it.
  WakeWaiter();
  return expects_more;
}

bool RemoteMatch::HandleResponse(uint64_t stream_id, const std::string& response) {
  const MutexLock lock(mutex_);
  failover_.OnResponse(stream_id, response, Clock::now());
  Drive();
  return failover_.ExpectsMoreOn(stream_id);
}

void RemoteMatch::OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere) {
  const MutexLock lock(mutex_);
  failover_.OnEnd(stream_id, status, try_elsewhere, Clock::now());
  Drive();
  WakeWaiter();
}

void RemoteMatch::OnTick() {
  const MutexLock lock(mutex_);
  failover_.OnTick(Clock::now());
  Drive();
  if (!failover_.status().ok()) WakeWaiter();
}

void RemoteMatch::WakeWaiter() {
  ++changes_;
  changed_.notify_all();
}

void RemoteMatch::Drive() {
  PerformActions();
  if (failover_.WantsAddresses()) {
    failover_.OnAddresses(services_.addresses.Endpoints());
    PerformActions();
  }
  if (!failover_.status().ok()) recording_.Fail(failover_.status(), failover_.journal());
}

void RemoteMatch::PerformActions() {
  std::vector<action::Any>& actions = failover_.actions();
  // Performing one may add more, and so move the list.
  size_t performed = 0;
  while (performed < actions.size()) {
    action::Any next = std::move(actions[performed]);
    ++performed;
    Perform(next);
  }
  actions.clear();
}

void RemoteMatch::Perform(action::Any& next) {
  if (auto* write = std::get_if<action::Write>(&next)) {
    streams_.at(write->stream_id)->Write(std::move(write->request), write->as_refill);
  } else if (auto* deliver = std::get_if<action::Deliver>(&next)) {
    recording_.Add(deliver->result, *deliver->frame);
    deliveries_.push_back({std::move(deliver->result), deliver->round_trip});
    delivery_bytes_ += deliveries_.back().bytes();
  } else if (const auto* connect = std::get_if<action::Connect>(&next)) {
    streams_[connect->stream_id] = services_.streams.Connect(
        connect->endpoint, services_.token.Get(),
        {weak_from_this(), connect->stream_id, failover_.is_suspect(), last_serial_});
  } else if (auto* joined = std::get_if<action::WriteJoined>(&next)) {
    streams_.at(joined->stream_id)->WriteJoined(std::move(joined->head), std::move(joined->tail));
  } else if (const auto* close = std::get_if<action::Close>(&next)) {
    if (close->gently) streams_.at(close->stream_id)->CloseGently();
    streams_.erase(close->stream_id);
  } else if (auto* notice = std::get_if<Notice>(&next)) {
    if (notices_.size() < kMaxNotices) notices_.push_back(std::move(*notice));
  } else if (const auto* replayed = std::get_if<action::Replayed>(&next)) {
    recording_.Add(replayed->result, *replayed->frame);
  } else if (const auto* begin = std::get_if<action::BeginRecording>(&next)) {
    recording_.Begin(failover_.setup(), failover_.ruleset_name(), begin->ready,
                     failover_.journal());
    if (recording_.wants_level()) failover_.WantLevel();
  } else if (recording_.wants_level()) {
    recording_.StoreLevel(std::get<action::StoreLevel>(next).packed);
  }
}

}  // namespace hindsight::sdk
