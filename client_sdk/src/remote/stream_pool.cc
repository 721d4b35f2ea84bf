#include "client_sdk/src/remote/stream_pool.h"

namespace hindsight::sdk {
namespace {

// After this a stream takes no more matches, so that a balancer can send them to a new replica.
constexpr std::chrono::minutes kOpenToMatchesFor{1};
// So that a balancer spreads the matches of a replica that has gone over the others.
constexpr uint32_t kMaxMovesPerStream = 32;

}  // namespace

StreamPool::~StreamPool() {
  {
    const MutexLock lock(flush_mutex_);
    is_stopping_ = true;
  }
  flush_booked_.notify_one();
  if (flusher_.joinable()) flusher_.join();
}

std::unique_ptr<Stream> StreamPool::Connect(const Endpoint& endpoint, const std::string& token,
                                            const Applicant& match) {
  const auto alone = [&] {
    return transport_.Connect(Method::kRunMatch, endpoint, token, match.listener, match.stream_id);
  };
  if (matches_per_stream_ <= 1 || match.is_suspect) return alone();

  const MutexLock lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(newest_,
                [&](const auto& entry) { return now - entry.second.opened > kOpenToMatchesFor; });
  Newest& newest = newest_[{endpoint.address, endpoint.name}];
  if (newest.is_unknown && *newest.is_unknown) return alone();

  const bool is_moving = match.last_serial != 0;
  const std::shared_ptr<SharedStream> open = newest.stream.lock();
  const bool may_join = open && newest.token == token && newest.serial > match.last_serial &&
                        (!is_moving || newest.moves < kMaxMovesPerStream);
  std::unique_ptr<Stream> lane =
      may_join ? open->OpenLane(match.listener, match.stream_id, matches_per_stream_) : nullptr;
  if (!lane) {
    const auto is_unknown = std::make_shared<std::atomic<bool>>(false);
    const auto stream =
        std::make_shared<SharedStream>(std::bind_front(&StreamPool::FlushAt, this), is_unknown);
    ++last_serial_;
    newest = {stream, is_unknown, token, last_serial_, now};
    lane = stream->Connect(transport_, endpoint, token, match.listener, match.stream_id);
  }
  if (is_moving) ++newest.moves;
  match.last_serial = newest.serial;
  return lane;
}

void StreamPool::FlushAt(Clock::time_point due, std::weak_ptr<SharedStream> stream) {
  const MutexLock lock(flush_mutex_);
  flushes_.emplace(due, std::move(stream));
  flush_booked_.notify_one();
  if (flusher_.joinable()) return;
  flusher_ = std::thread([this] {
    while (const std::optional<std::weak_ptr<SharedStream>> next = AwaitFlush()) {
      if (const std::shared_ptr<SharedStream> living = next->lock()) living->Flush();
    }
  });
}

std::optional<std::weak_ptr<SharedStream>> StreamPool::AwaitFlush() {
  MutexLock lock(flush_mutex_);
  while (!is_stopping_) {
    if (flushes_.empty()) {
      lock.Wait(flush_booked_);
      continue;
    }
    const bool is_due = !lock.WaitUntil(flush_booked_, flushes_.begin()->first);
    if (is_due) return std::move(flushes_.extract(flushes_.begin()).mapped());
  }
  return std::nullopt;
}

}  // namespace hindsight::sdk
