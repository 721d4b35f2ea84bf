#include "service/server/rpc/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"

namespace hindsight {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> InputOf(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all};
}

// OpenSSL would otherwise ask the terminal for one.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*is_writing*/, void* /*user*/) { return -1; }

absl::Status OpenSslRefusal() {
  const char* const reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return absl::InvalidArgumentError(
      absl::StrCat("OpenSSL refuses it: ", reason != nullptr ? reason : "no reason is given"));
}

absl::StatusOr<std::vector<Owned<X509>>> ReadCertificates(const std::string& text) {
  const Owned<BIO> input = InputOf(text);
  std::vector<Owned<X509>> certificates;
  while (X509* next = PEM_read_bio_X509(input.get(), nullptr, NoPassphrase, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  const bool has_ended = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (certificates.empty()) return absl::InvalidArgumentError("it has no PEM certificate");
  if (!has_ended) {
    return absl::InvalidArgumentError("one of its certificates is cut short or damaged");
  }
  return certificates;
}

absl::Status CheckDates(const X509& certificate) {
  if (X509_cmp_current_time(X509_get0_notAfter(&certificate)) <= 0) {
    return absl::InvalidArgumentError("a certificate in it has expired");
  }
  if (X509_cmp_current_time(X509_get0_notBefore(&certificate)) >= 0) {
    return absl::InvalidArgumentError("a certificate in it is not valid yet");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckCertificateChain(const std::string& chain) {
  ASSIGN_OR_RETURN(const std::vector<Owned<X509>> certificates, ReadCertificates(chain));
  // gRPC makes the same calls, but only after it has thrown the good certificate away.
  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  for (const Owned<X509>& certificate : certificates) {
    RETURN_IF_ERROR(CheckDates(*certificate));
    const bool is_taken = certificate == certificates.front()
                              ? SSL_CTX_use_certificate(context.get(), certificate.get()) == 1
                              : SSL_CTX_add1_chain_cert(context.get(), certificate.get()) == 1;
    if (!is_taken) return OpenSslRefusal();
  }
  return absl::OkStatus();
}

absl::Status CheckPrivateKey(const std::string& key, const std::string& chain) {
  ASSIGN_OR_RETURN(const std::vector<Owned<X509>> certificates, ReadCertificates(chain));
  const Owned<EVP_PKEY> parsed(
      PEM_read_bio_PrivateKey(InputOf(key).get(), nullptr, NoPassphrase, nullptr), EVP_PKEY_free);
  const bool matches =
      parsed && X509_check_private_key(certificates.front().get(), parsed.get()) == 1;
  ERR_clear_error();
  if (!parsed) {
    return absl::InvalidArgumentError("it has no PEM private key that needs no passphrase");
  }
  return matches ? absl::OkStatus()
                 : absl::InvalidArgumentError(
                       "it is not the key of the first certificate in --tls-cert");
}

absl::Status CheckAuthorities(const std::string& authorities) {
  ASSIGN_OR_RETURN(const std::vector<Owned<X509>> certificates, ReadCertificates(authorities));
  for (const Owned<X509>& certificate : certificates) {
    if (CheckDates(*certificate).ok()) return absl::OkStatus();
  }
  return CheckDates(*certificates.front());
}

}  // namespace hindsight
