#include "service/server/rpc/tls_files.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

template <typename T>
struct Pem {
  std::string text;
  std::unique_ptr<T, void (*)(T*)> first;
};

template <typename T>
absl::StatusOr<Pem<T>> ReadPem(const char* flag, const std::string& file, const char* wanted,
                               T* (*parse)(BIO*, T**, pem_password_cb*, void*),
                               void (*release)(T*)) {
  const auto fault = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(flag, " ", file, ": ", cause));
  };
  absl::StatusOr<std::string> text = ReadFile(file);
  if (text.ok()) text = DecodeText(*text, "ISO-8859-1");
  if (!text.ok()) return fault(text.status().message());
  const std::unique_ptr<BIO, int (*)(BIO*)> input(
      BIO_new_mem_buf(text->data(), static_cast<int>(text->size())), BIO_free);
  // OpenSSL would otherwise ask the terminal for a passphrase.
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  Pem<T> pem{*text, {parse(input.get(), nullptr, no_passphrase, nullptr), release}};
  ERR_clear_error();
  if (!pem.first) return fault(absl::StrCat("it has no PEM ", wanted));
  return pem;
}

absl::StatusOr<Pem<X509>> ReadCertificates(const char* flag, const std::string& file) {
  return ReadPem(flag, file, "certificate", PEM_read_bio_X509, X509_free);
}

}  // namespace

TlsFiles::~TlsFiles() {
  for (const Copy* copy : {&cert_, &key_, &client_ca_}) {
    if (copy->descriptor >= 0) close(copy->descriptor);
  }
}

absl::Status TlsFiles::Reload() {
  if (given_.cert.empty() && given_.key.empty() && given_.client_ca.empty()) {
    return absl::OkStatus();
  }
  if (given_.cert.empty() || given_.key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  ASSIGN_OR_RETURN(const Pem<X509> cert, ReadCertificates("--tls-cert", given_.cert));
  ASSIGN_OR_RETURN(const Pem<EVP_PKEY> key,
                   ReadPem("--tls-key", given_.key, "private key that needs no passphrase",
                           PEM_read_bio_PrivateKey, EVP_PKEY_free));
  if (X509_check_private_key(cert.first.get(), key.first.get()) != 1) {
    ERR_clear_error();
    return absl::InvalidArgumentError(absl::StrCat(
        "--tls-key ", given_.key, " is not the key of the first certificate in ", given_.cert));
  }
  if (!given_.client_ca.empty()) {
    ASSIGN_OR_RETURN(const Pem<X509> ca, ReadCertificates("--tls-client-ca", given_.client_ca));
    RETURN_IF_ERROR(client_ca_.Replace(ca.text));
  }
  RETURN_IF_ERROR(key_.Replace(key.text));
  return cert_.Replace(cert.text);
}

TlsFiles::Paths TlsFiles::copies() const { return {cert_.path(), key_.path(), client_ca_.path()}; }

// A whole new file takes over the descriptor, so that no reader sees half of one.
absl::Status TlsFiles::Copy::Replace(const std::string& new_text) {
  if (new_text == text) return absl::OkStatus();
  const int fresh = memfd_create("tls", MFD_CLOEXEC);
  int kept = -1;
  if (fresh >= 0) {
    const ssize_t written = write(fresh, new_text.data(), new_text.size());
    if (written == std::ssize(new_text)) {
      kept = descriptor < 0 ? fcntl(fresh, F_DUPFD_CLOEXEC, 0) : dup3(fresh, descriptor, O_CLOEXEC);
    }
  }
  const std::string cause = std::generic_category().message(errno);
  if (fresh >= 0) close(fresh);
  if (kept < 0) return absl::UnavailableError("cannot keep the TLS files in memory: " + cause);
  descriptor = kept;
  text = new_text;
  return absl::OkStatus();
}

std::string TlsFiles::Copy::path() const {
  return descriptor < 0 ? "" : absl::StrCat("/proc/self/fd/", descriptor);
}

}  // namespace hindsight
