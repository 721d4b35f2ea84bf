#include "service/server/rpc/listener.h"

#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "service/server/rpc/addresses.h"

namespace hindsight {
namespace {

constexpr unsigned kCertificateCheckSeconds = 1;
constexpr int kReadBufferBytes = 512 << 10;
constexpr int kMaxHttp2FrameBytes = 1 << 20;
constexpr int kKeepaliveMs = 60'000;
constexpr int kMinClientPingIntervalMs = 1000;

// gRPC's own refusal cannot name the flag, so its limit is set well above ours, as a backstop.
int GrpcReceiveLimitBytes(uint32_t max_message_mib) {
  constexpr uint32_t kHeadroomMib = 64;
  constexpr uint32_t kMaxMibInAnInt = 2047;
  const uint32_t mib = std::min(max_message_mib * 2 + kHeadroomMib, kMaxMibInAnInt);
  return static_cast<int>(mib * kBytesPerMib);
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const TlsFiles::Paths& files) {
  if (files.cert.empty()) return grpc::InsecureServerCredentials();
  grpc::experimental::TlsServerCredentialsOptions tls(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          files.key, files.cert, files.client_ca, kCertificateCheckSeconds));
  tls.watch_identity_key_cert_pairs();
  if (!files.client_ca.empty()) {
    tls.watch_root_certs();
    tls.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(tls);
}

}  // namespace

void PrepareGrpc() {
  // gRPC 1.51 otherwise reads into buffers of 64 KiB, whatever size is asked for.
  if (absl::StartsWith(grpc::Version(), "1.51.")) {
    setenv("GRPC_EXPERIMENTS", "-tcp_read_chunks", /*overwrite=*/0);
  }
  // Debian builds Abseil with this debugging aid on. It aborts the process if gRPC ever takes two
  // locks in an unusual order.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

absl::Status ConfigureListener(const ServerOptions& options, const TlsFiles& tls,
                               grpc::ServerBuilder& builder, int& port) {
  if (!IsLocalAddress(options.listen) && options.token_file.empty() &&
      options.tls_client_ca.empty() && !options.allow_unauthenticated) {
    return absl::InvalidArgumentError(absl::StrCat(
        "anyone who can reach ", options.listen,
        " could use it; give --token-file or --tls-client-ca, or else --allow-unauthenticated"));
  }
  if (IsUnixSocketInUse(options.listen)) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen, ": it is in use"));
  }
  builder.AddListeningPort(options.listen, Credentials(tls.copies()), &port);
  // Otherwise a second server would share the port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(GrpcReceiveLimitBytes(options.host.max_message_mib));

  // Find peers that have vanished, and let clients ping through a quiet lobby.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinClientPingIntervalMs);

  // So a frame arrives in one piece. Bandwidth probes stay on: in gRPC 1.51 nothing else opens the
  // connection's window past 64 KiB, and every second frame would wait for an update.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kMaxHttp2FrameBytes);
  // A frame that straddles two read buffers makes gRPC send a window update in a packet of its own.
  builder.AddChannelArgument(GRPC_ARG_TCP_MIN_READ_CHUNK_SIZE, kReadBufferBytes);
  return absl::OkStatus();
}

}  // namespace hindsight
