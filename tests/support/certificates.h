#pragma once

#include <string>

#include "tests/support/fixtures.h"

namespace hindsight {

struct CertificatePlan {
  // The name of the certificate that signs it. Empty: it signs itself.
  std::string issuer;
  std::string names = "IP:127.0.0.1";
  // As `openssl req -newkey` takes it. Empty: an elliptic-curve key.
  std::string key;
  std::string digest = "sha256";
  // Below 0, it has expired. Only one with an issuer can have.
  int days = 2;
};

// Makes NAME.pem and NAME.key.
void MakeCertificate(const ScratchFolder& folder, const std::string& name,
                     const CertificatePlan& plan = {});

}  // namespace hindsight
