#include "tests/chaos/fleet.h"

#include "service/content/text.h"
#include "service/formats/packed_level.h"
#include "tests/support/certificates.h"
#include "tests/support/sample_files.h"

namespace hindsight {

Fleet::Fleet() {
  std::filesystem::copy(kSampleContent, content(), std::filesystem::copy_options::recursive);
  MakeCertificate(folder_, "root");
  WriteRelease();
  std::string config = absl::StrCat(
      "global\n nbthread 1\n maxconn 200\n tune.h2.initial-window-size 4194304\n"
      "defaults\n mode http\n retries 3\n option redispatch 1\n"
      " timeout connect 1s\n timeout client 1h\n timeout server 1h\n"
      "listen hindsight\n bind ",
      address_, " proto h2\n balance roundrobin\n http-reuse never\n");
  for (size_t i = 0; i < kServers; ++i) {
    addresses_[i] = ReserveAddress();
    Restart(i);
    absl::StrAppend(&config, " server s", i, " ", addresses_[i],
                    " ssl alpn h2 verify required ca-file ", folder_ / "root.pem", "\n");
  }
  balancer_ = std::make_unique<Process>(
      std::vector<std::string>{"haproxy", "-db", "-f", folder_.Write("haproxy.cfg", config)});
}

void Fleet::WriteRelease() {
  // Too large to come with a MatchReady, so that a client has to fetch it.
  std::string level =
      Must(ReadFile(kSampleContent / "levels/arena.obj")) + FarTriangles(2 * kSmallLevelPrimitives);
  if (release_ > 0) level += WallAt(0.1 * release_);
  folder_.Write("content/levels/arena.obj", level);
  folder_.Write("token", absl::StrCat("token-", release_));
  MakeCertificate(folder_, "server", {.issuer = "root"});
}

void Fleet::Ship() {
  ++release_;
  WriteRelease();
}

absl::Status Fleet::AwaitExit(size_t index, size_t matches_cut_off) {
  ServerProcess& server = *servers_[index];
  if (server.Wait() == 0 &&
      absl::StrContains(server.output(), absl::StrCat("matches_cut_off=", matches_cut_off))) {
    return absl::OkStatus();
  }
  return absl::InternalError("a drain did not end as it should:\n" + server.output());
}

void Fleet::Restart(size_t index) {
  servers_[index].reset();
  servers_[index] = std::make_unique<ServerProcess>(
      std::vector<std::string>{"--content", content(), "--workers", "1", "--token-file",
                               token_file(), "--tls-cert", folder_ / "server.pem", "--tls-key",
                               folder_ / "server.key"},
      addresses_[index]);
}

}  // namespace hindsight
