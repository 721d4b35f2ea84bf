#include "tests/support/certificates.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "tests/support/process.h"

namespace hindsight {
namespace {

void RunOpenSsl(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "openssl");
  Process openssl(arguments);
  if (openssl.Wait() != 0) throw std::runtime_error(openssl.output());
}

std::string DateInDays(int days) {
  return absl::FormatTime("%Y%m%d%H%M%SZ", absl::Now() + absl::Hours(24) * days,
                          absl::UTCTimeZone());
}

}  // namespace

void MakeCertificate(const ScratchFolder& folder, const std::string& name,
                     const CertificatePlan& plan) {
  const std::string certificate = folder / (name + ".pem");
  std::vector<std::string> request = {"req",     "-nodes",
                                      "-subj",   "/CN=" + name,
                                      "-addext", "subjectAltName=" + plan.names,
                                      "-keyout", folder / (name + ".key"),
                                      "-newkey", plan.key.empty() ? "ec" : plan.key};
  if (plan.key.empty()) request.insert(request.end(), {"-pkeyopt", "ec_paramgen_curve:P-256"});
  if (plan.issuer.empty()) {
    request.insert(request.end(), {"-x509", "-days", absl::StrCat(plan.days), "-out", certificate});
    return RunOpenSsl(request);
  }

  // Of OpenSSL 3.0's commands, only this one can set dates in the past.
  const ScratchFolder books;
  request.insert(request.end(), {"-out", books / "request"});
  RunOpenSsl(request);
  const std::string config = absl::StrCat(
      "[ca]\ndefault_ca=own\n[own]\ndatabase=", books.Write("index", ""),
      "\nnew_certs_dir=", books.path().string(),
      "\nrand_serial=yes\ncopy_extensions=copy\npolicy=any\n[any]\ncommonName=supplied\n");
  RunOpenSsl({"ca", "-batch", "-notext", "-config", books.Write("config", config), "-in",
              books / "request", "-cert", folder / (plan.issuer + ".pem"), "-keyfile",
              folder / (plan.issuer + ".key"), "-md", plan.digest, "-startdate",
              DateInDays(std::min(plan.days, 0) - 1), "-enddate", DateInDays(plan.days), "-out",
              certificate});
}

}  // namespace hindsight
