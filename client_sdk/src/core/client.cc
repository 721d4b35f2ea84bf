#include "hindsight/client.h"

#include <algorithm>
#include <cstdio>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/core/valid_text.h"
#include "hindsight/packed_poses.h"
#include "service/base/status_macros.h"

namespace hindsight::sdk {
namespace {

constexpr size_t kRoundTripsKept = 1024;
// A longer timeout could overflow the clock.
constexpr std::chrono::hours kLongestTimeout{24 * 365};

void LogToStandardError(Severity severity, const std::string& message) {
  if (severity != Severity::kInfo) std::fprintf(stderr, "hindsight: %s\n", message.c_str());
}

Clock::time_point DeadlineAfter(std::chrono::microseconds timeout) {
  return Clock::now() + std::clamp<std::chrono::microseconds>(timeout, {}, kLongestTimeout);
}

std::unique_ptr<Link> OpenLink(Backend& backend, const v1::MatchSetup& setup) {
  if (ProcessClaim* const claim = backend.claim()) {
    claim->Take();
    if (claim->is_inherited()) return MakeFailedLink(ForkedTooLate());
  }
  try {
    return backend.Open(setup);
  } catch (const std::exception& error) {
    // For example, a thread could not be started.
    return MakeFailedLink(absl::InternalError(error.what()));
  }
}

}  // namespace

struct Match::Parts {
  ~Parts() { AbandonIfInherited(); }

  void AbandonIfInherited() {
    if (backend->claim() == nullptr || !backend->claim()->is_inherited()) return;
    if (std::exchange(is_abandoned, true)) return;
    std::ignore = link.release();
    link = MakeFailedLink(ForkedTooLate());
  }

  // Each of a Match's methods begins with this.
  Link& CheckedLink() {
    AbandonIfInherited();
    return *link;
  }

  void LogNotices() {
    for (const Notice& notice : link->TakeNotices()) log(notice.severity, notice.message);
  }

  void LogMistakes(const v1::FrameResult& result) {
    for (const v1::Warning& warning : result.warnings()) log(Severity::kWarning, warning.detail());
    for (const v1::Problem& problem : result.problems()) {
      // A game may well report a death that the service has already seen.
      if (has_logged_problem || problem.kind() == v1::Problem::KIND_DEATH) continue;
      has_logged_problem = true;
      const std::string actor =
          problem.actor_id() != 0 ? absl::StrCat("actor ", problem.actor_id(), ": ") : "";
      log(Severity::kWarning,
          absl::StrCat(actor, problem.detail(), " (FrameResult.problems lists any more)"));
    }
  }

  // Declared before the link, which it must outlive.
  std::shared_ptr<Backend> backend;
  std::unique_ptr<Link> link;
  bool is_abandoned = false;
  LogHook log;
  double pack_units_per_meter = 0;
  bool has_logged_problem = false;
  // The frame as it is sent, if that is not as it was given.
  v1::Frame rewritten;
  Clock::duration last_round_trip = {};
  std::vector<Clock::duration> round_trips;
  uint64_t delivered = 0;
};

Match::Match(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Match::~Match() = default;

absl::Status Match::Submit(const v1::Frame& frame) {
  const Clock::time_point submitted = Clock::now();
  const bool packs = parts_->pack_units_per_meter > 0;
  const bool escapes = HasInvalidText(frame);
  if (packs) {
    PackPoses(frame, parts_->pack_units_per_meter, parts_->rewritten);
  } else if (escapes) {
    parts_->rewritten = frame;
  }
  if (escapes) EscapeInvalidText(parts_->rewritten);
  absl::Status status =
      parts_->CheckedLink().Send(packs || escapes ? parts_->rewritten : frame, submitted);
  parts_->LogNotices();
  return status;
}

absl::StatusOr<bool> Match::Wait(v1::FrameResult& result, std::chrono::microseconds timeout) {
  Parts& parts = *parts_;
  absl::StatusOr<bool> received =
      parts.CheckedLink().Receive(result, parts.last_round_trip, DeadlineAfter(timeout));
  parts.LogNotices();
  if (!received.ok() || !*received) return received;
  if (parts.round_trips.size() < kRoundTripsKept) parts.round_trips.emplace_back();
  parts.round_trips[parts.delivered % kRoundTripsKept] = parts.last_round_trip;
  ++parts.delivered;
  parts.LogMistakes(result);
  return true;
}

absl::StatusOr<v1::MatchReady> Match::WaitReady(std::chrono::microseconds timeout) {
  absl::StatusOr<v1::MatchReady> ready = parts_->CheckedLink().WaitReady(DeadlineAfter(timeout));
  parts_->LogNotices();
  return ready;
}

absl::Status Match::status() const { return parts_->CheckedLink().status(); }

v1::MatchStats Match::stats() const {
  v1::MatchStats stats = parts_->CheckedLink().stats();
  std::vector<Clock::duration> sorted = parts_->round_trips;
  if (sorted.empty()) return stats;
  std::sort(sorted.begin(), sorted.end());
  const auto percentile_ms = [&](size_t percent) {
    return std::chrono::duration<double, std::milli>(sorted[(sorted.size() - 1) * percent / 100])
        .count();
  };
  stats.set_round_trip_p50_ms(percentile_ms(50));
  stats.set_round_trip_p99_ms(percentile_ms(99));
  stats.set_round_trip_max_ms(percentile_ms(100));
  return stats;
}

std::chrono::nanoseconds Match::last_round_trip() const { return parts_->last_round_trip; }

Client::Client(std::shared_ptr<Backend> backend, v1::ClientOptions options, LogHook log)
    : backend_(std::move(backend)),
      options_(std::move(options)),
      log_(log ? std::move(log) : LogToStandardError) {}

std::unique_ptr<Match> Client::Open(const v1::MatchSetup& setup) const {
  v1::MatchSetup asked = setup;
  // Asking the same of both builds gives their results the same digests.
  asked.set_checkpoint_interval_ms(options_.checkpoint_interval_ms());
  asked.set_return_ruleset(true);
  auto parts = std::make_unique<Match::Parts>();
  parts->backend = backend_;
  parts->link = OpenLink(*backend_, asked);
  parts->log = log_;
  parts->pack_units_per_meter = options_.pack_poses_units_per_meter();
  return std::unique_ptr<Match>(new Match(std::move(parts)));
}

absl::Status Client::SetBearerToken(const std::string& token) const {
  RETURN_IF_ERROR(CheckBearerToken(token));
  if (backend_->claim() != nullptr && backend_->claim()->is_inherited()) return ForkedTooLate();
  backend_->SetBearerToken(token);
  return absl::OkStatus();
}

}  // namespace hindsight::sdk
