#include "service/cli/loopback_http.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace hindsight {

absl::StatusOr<std::string> LoopbackGet(const std::string& address, const std::string& path) {
  uint32_t port = 0;
  if (!absl::SimpleAtoi(absl::StripPrefix(address, "127.0.0.1:"), &port)) {
    return absl::InvalidArgumentError(address + " is not 127.0.0.1:PORT");
  }
  const sockaddr_in peer = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const std::string request = absl::StrCat("GET ", path, " HTTP/1.0\r\nConnection: close\r\n\r\n");
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval patience = {30, 0};
  setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  std::string response;
  if (connect(connection, reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0 &&
      send(connection, request.data(), request.size(), MSG_NOSIGNAL) == std::ssize(request)) {
    std::array<char, 4096> block;
    for (ssize_t size = 0; (size = read(connection, block.data(), block.size())) > 0;)
      response.append(block.data(), size);
  }
  close(connection);
  const size_t body = response.find("\r\n\r\n");
  if (body == std::string::npos) return absl::UnavailableError(address + " did not answer");
  return response.substr(body + 4);
}

double SumOfSeries(const std::string& scrape, const std::string& name, const std::string& labels) {
  double sum = 0;
  for (const absl::string_view line : absl::StrSplit(scrape, '\n')) {
    double value = 0;
    if (line.substr(0, line.find_first_of("{ ")) == name && absl::StrContains(line, labels) &&
        absl::SimpleAtod(line.substr(line.rfind(' ')), &value)) {
      sum += value;
    }
  }
  return sum;
}

}  // namespace hindsight
