#include "client_sdk/src/remote/address_book.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <set>
#include <system_error>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {
namespace {

using LookupClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kFreshFor{1};
// After this, what the name stood for before will do.
constexpr std::chrono::milliseconds kLongestWaitForLookup{100};

// Whether they are HOST and PORT, and that is no IP address. Anything else is left to gRPC.
bool IsNameAndPort(const std::vector<std::string>& parts) {
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) return false;
  if (parts[0] == "unix" || parts[0] == "unix-abstract") return false;
  in_addr ignored = {};
  return std::all_of(parts[1].begin(), parts[1].end(), absl::ascii_isdigit) &&
         inet_pton(AF_INET, parts[0].c_str(), &ignored) != 1;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ResolveWithSystem(const std::string& host) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0) {
    return absl::UnavailableError(gai_strerror(error));
  }
  std::vector<std::string> addresses;
  for (const addrinfo* one = found; one != nullptr; one = one->ai_next) {
    std::array<char, NI_MAXHOST> text = {};
    getnameinfo(one->ai_addr, one->ai_addrlen, text.data(), text.size(), nullptr, 0,
                NI_NUMERICHOST);
    addresses.emplace_back(text.data());
  }
  freeaddrinfo(found);
  return addresses;
}

struct AddressBook::Name {
  Name(std::string its_host, std::string its_port)
      : host(std::move(its_host)), port(std::move(its_port)) {}

  void LookUp(const Resolver& resolver) {
    const absl::StatusOr<std::vector<std::string>> found = resolver(host);
    const MutexLock lock(mutex);
    is_being_looked_up = false;
    answered = LookupClock::now();
    fault = found.status();
    // While DNS is down, the replicas may well be up.
    if (found.ok()) addresses = {found->begin(), found->end()};
  }

  const std::string host;
  const std::string port;
  Mutex mutex;
  // Sorted, since DNS rotates them and a match takes them in turn.
  std::set<std::string> addresses ABSL_GUARDED_BY(mutex);
  absl::Status fault ABSL_GUARDED_BY(mutex);
  bool is_being_looked_up ABSL_GUARDED_BY(mutex) = false;
  LookupClock::time_point asked ABSL_GUARDED_BY(mutex);
  std::optional<LookupClock::time_point> answered ABSL_GUARDED_BY(mutex);
};

AddressBook::AddressBook(const std::vector<std::string>& given, Resolver resolver)
    : resolver_(std::move(resolver)) {
  for (const std::string& address : given) {
    const std::vector<std::string> parts =
        absl::StrSplit(absl::StripPrefix(address, "dns:///"), ':');
    if (IsNameAndPort(parts)) {
      names_.push_back(std::make_shared<Name>(parts[0], parts[1]));
    } else {
      literal_.push_back({address, ""});
    }
  }
}

absl::StatusOr<std::vector<Endpoint>> AddressBook::Endpoints() {
  const LookupClock::time_point now = LookupClock::now();
  std::vector<Endpoint> endpoints = literal_;
  absl::Status why_none;
  bool is_worth_waiting = false;
  for (const std::shared_ptr<Name>& name : names_) {
    const MutexLock lock(name->mutex);
    if (!name->is_being_looked_up && (!name->answered || now - *name->answered > kFreshFor)) {
      try {
        std::thread([name, resolver = resolver_] { name->LookUp(resolver); }).detach();
        name->is_being_looked_up = true;
        name->asked = now;
      } catch (const std::system_error& error) {
        name->fault = absl::UnavailableError(error.what());
      }
    }
    is_worth_waiting |= name->is_being_looked_up && now - name->asked < kLongestWaitForLookup;
    why_none = absl::UnavailableError(
        absl::StrCat("looking up ", name->host, ": ",
                     name->fault.ok() ? "there is no answer yet" : name->fault.message()));
    for (const std::string& ip : name->addresses) {
      const std::string host = absl::StrContains(ip, ':') ? "[" + ip + "]" : ip;
      endpoints.push_back({host + ":" + name->port, name->host + ":" + name->port});
    }
  }
  if (is_worth_waiting || endpoints.empty()) return why_none;
  return endpoints;
}

}  // namespace hindsight::sdk
