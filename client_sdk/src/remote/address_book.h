#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace hindsight::sdk {

// One replica, or one balancer.
struct Endpoint {
  std::string address;
  // The HOST:PORT that it was looked up by, which is what its certificate names. Empty if it was
  // given as it is.
  std::string name;
};

// A host's IP addresses, as text. It may take seconds.
using Resolver = std::function<absl::StatusOr<std::vector<std::string>>(const std::string& host)>;
absl::StatusOr<std::vector<std::string>> ResolveWithSystem(const std::string& host);

// A client's addresses, with each DNS name replaced by all of its own. gRPC would choose among
// those by which connects first, which is nearly always the same one. Any thread may call any
// method.
class AddressBook {
 public:
  explicit AddressBook(const std::vector<std::string>& given,
                       Resolver resolver = ResolveWithSystem);

  // Never waits. Names are looked up on threads of their own, if that was not done lately, and it
  // gives an error while a lookup is young or nothing has been found. Ask again shortly.
  absl::StatusOr<std::vector<Endpoint>> Endpoints();

 private:
  // Shared with a lookup's thread, which nobody waits for.
  struct Name;

  const Resolver resolver_;
  std::vector<Endpoint> literal_;
  std::vector<std::shared_ptr<Name>> names_;
};

}  // namespace hindsight::sdk
