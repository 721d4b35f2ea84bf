#pragma once

#include <array>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "tests/support/process.h"

namespace hindsight {

// Three servers with TLS and a token, behind one HTTP/2 balancer.
class Fleet {
 public:
  static constexpr size_t kServers = 3;

  Fleet();

  const std::string& address() const { return address_; }
  std::string content() const { return folder_ / "content"; }
  // The servers' and the clients'.
  std::string token_file() const { return folder_ / "token"; }
  const ServerProcess& server(size_t index) const { return *servers_[index]; }

  // Replaces the level with one that would change results, the token, and the certificate.
  void Ship();
  // For a server that has been told to stop. It must say that it cut off this many matches.
  absl::Status AwaitExit(size_t index, size_t matches_cut_off);
  // Kills it first, if it is running.
  void Restart(size_t index);

 private:
  void WriteRelease();

  const ScratchFolder folder_;
  const std::string address_ = ReserveAddress();
  int release_ = 0;
  std::array<std::string, kServers> addresses_;
  std::array<std::unique_ptr<ServerProcess>, kServers> servers_;
  std::unique_ptr<Process> balancer_;
};

}  // namespace hindsight
