// Whether PEM texts would serve for TLS. Each error says why not, and leaves naming the file to the
// caller.
#pragma once

#include <string>

#include "absl/status/status.h"

namespace hindsight {

// All must be in date, and strong enough for OpenSSL as this machine configures it.
absl::Status CheckCertificateChain(const std::string& chain);
// The chain must have passed.
absl::Status CheckPrivateKey(const std::string& key, const std::string& chain);
// One of them must be in date.
absl::Status CheckAuthorities(const std::string& authorities);

}  // namespace hindsight
