#include "service/server/rpc/addresses.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace hindsight {

bool IsLocalAddress(const std::string& address) {
  if (address.starts_with("unix:") || address.starts_with("unix-abstract:")) return true;
  const std::string host = address.substr(0, address.rfind(':'));
  constexpr uint32_t kLoopbackFirstOctet = 127;
  in_addr v4 = {};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> 24 == kLoopbackFirstOctet;
  }
  return host == "localhost" || host == "[::1]";
}

bool IsUnixSocketInUse(const std::string& address) {
  absl::string_view path = address;
  sockaddr_un peer = {.sun_family = AF_UNIX};
  const bool is_unix = absl::ConsumePrefix(&path, "unix://") || absl::ConsumePrefix(&path, "unix:");
  if (!is_unix || path.size() >= sizeof peer.sun_path) return false;
  path.copy(peer.sun_path, path.size());
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool answered = connect(probe, reinterpret_cast<sockaddr*>(&peer), sizeof peer) == 0;
  close(probe);
  return answered;
}

std::string BoundAddress(const std::string& address, int port) {
  if (address.starts_with("unix") || !address.ends_with(":0")) return address;
  return absl::StrCat(address.substr(0, address.size() - 1), port);
}

}  // namespace hindsight
