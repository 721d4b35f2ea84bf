#include "service/server/telemetry/metrics_listener.h"

#include <microhttpd.h>
#include <netdb.h>

#include <chrono>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "prometheus/text_serializer.h"

namespace hindsight {
namespace {

constexpr unsigned kIdleConnectionSeconds = 60;
// Each is a file descriptor that a match could have had.
constexpr unsigned kMaxConnections = 128;

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

// Null if it is no address. With no host, it is every IPv4 one.
AddressList ResolveListener(const std::string& address) {
  const size_t colon = address.rfind(':');
  const bool has_host = colon != std::string::npos;
  const std::string port = has_host ? address.substr(colon + 1) : address;
  const absl::string_view given = absl::string_view(address).substr(0, has_host ? colon : 0);
  const std::string host(absl::StripSuffix(absl::StripPrefix(given, "["), "]"));
  uint32_t number = 0;
  if (!absl::SimpleAtoi(port, &number) || number > UINT16_MAX) return {nullptr, freeaddrinfo};
  const addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(host.empty() ? nullptr : host.c_str(), port.c_str(), &hints, &found);
  return {error == 0 ? found : nullptr, freeaddrinfo};
}

MHD_Result AnswerScrape(void* listener, MHD_Connection* connection, const char* path,
                        const char* /*method*/, const char* /*version*/, const char* /*body*/,
                        size_t* /*body_size*/, void** /*state*/) {
  const bool is_scrape = absl::StripSuffix(path, "/") == "/metrics";
  std::string text =
      is_scrape ? static_cast<MetricsListener*>(listener)->Scrape() : "see /metrics\n";
  MHD_Response* const response =
      MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY);
  MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                          "text/plain; version=0.0.4; charset=utf-8");
  const MHD_Result queued =
      MHD_queue_response(connection, is_scrape ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, response);
  MHD_destroy_response(response);
  return queued;
}

}  // namespace

MetricsListener::MetricsListener(const prometheus::Collectable& metrics)
    : metrics_(metrics),
      scrapes_(prometheus::BuildCounter()
                   .Name("exposer_scrapes_total")
                   .Help("Scrapes served.")
                   .Register(registry_)
                   .Add({})),
      bytes_(prometheus::BuildCounter()
                 .Name("exposer_transferred_bytes_total")
                 .Help("Their size.")
                 .Register(registry_)
                 .Add({})),
      latencies_(
          prometheus::BuildSummary()
              .Name("exposer_request_latencies")
              .Help("How long they took, in microseconds.")
              .Register(registry_)
              .Add({}, prometheus::Summary::Quantiles{{0.5, 0.05}, {0.9, 0.01}, {0.99, 0.001}})) {}

absl::StatusOr<std::unique_ptr<MetricsListener>> MetricsListener::Start(
    const std::string& address, const prometheus::Collectable& metrics) {
  std::unique_ptr<MetricsListener> listener(new MetricsListener(metrics));
  const AddressList found = ResolveListener(address);
  // Of a name that has both, such as localhost, scrapers are surer to reach the IPv4 address.
  const addrinfo* chosen = found.get();
  for (const addrinfo* other = chosen; other != nullptr; other = other->ai_next) {
    if (other->ai_family == AF_INET && chosen->ai_family != AF_INET) chosen = other;
  }
  if (chosen != nullptr) {
    const unsigned flags =
        MHD_USE_AUTO_INTERNAL_THREAD | (chosen->ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0);
    listener->daemon_ = MHD_start_daemon(
        flags, /*port=*/0, nullptr, nullptr, AnswerScrape, listener.get(), MHD_OPTION_SOCK_ADDR,
        chosen->ai_addr, MHD_OPTION_CONNECTION_TIMEOUT, kIdleConnectionSeconds,
        MHD_OPTION_CONNECTION_LIMIT, kMaxConnections, MHD_OPTION_END);
  }
  if (listener->daemon_ != nullptr) return listener;
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", address, ": it is in use, or is not an address of this machine"));
}

MetricsListener::~MetricsListener() {
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

int MetricsListener::port() const {
  return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

std::string MetricsListener::Scrape() {
  const auto start = std::chrono::steady_clock::now();
  const prometheus::TextSerializer serializer;
  std::string text =
      serializer.Serialize(metrics_.Collect()) + serializer.Serialize(registry_.Collect());
  scrapes_.Increment();
  bytes_.Increment(static_cast<double>(text.size()));
  latencies_.Observe(
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  return text;
}

}  // namespace hindsight
