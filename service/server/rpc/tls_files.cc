#include "service/server/rpc/tls_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"
#include "service/server/rpc/certificates.h"

namespace hindsight {
namespace {

absl::StatusOr<std::string> ReadPem(const char* flag, const std::string& file,
                                    absl::FunctionRef<absl::Status(const std::string&)> check) {
  absl::StatusOr<std::string> text = ReadFile(file);
  if (text.ok()) text = DecodeText(*text, "ISO-8859-1");
  const absl::Status fault = text.ok() ? check(*text) : text.status();
  if (fault.ok()) return text;
  return absl::InvalidArgumentError(absl::StrCat(flag, " ", file, ": ", fault.message()));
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
  ASSIGN_OR_RETURN(const std::string cert,
                   ReadPem("--tls-cert", given_.cert, CheckCertificateChain));
  const auto check_key = [&](const std::string& key) { return CheckPrivateKey(key, cert); };
  ASSIGN_OR_RETURN(const std::string key, ReadPem("--tls-key", given_.key, check_key));
  if (!given_.client_ca.empty()) {
    ASSIGN_OR_RETURN(const std::string authorities,
                     ReadPem("--tls-client-ca", given_.client_ca, CheckAuthorities));
    RETURN_IF_ERROR(client_ca_.Replace(authorities));
  }
  RETURN_IF_ERROR(key_.Replace(key));
  return cert_.Replace(cert);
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
