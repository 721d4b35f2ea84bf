#pragma once

#include <string>

#include "absl/status/status.h"

namespace hindsight {

// The last TLS files that were fit for use. gRPC takes up whatever it finds in the files that it
// watches, and then fails every handshake, so it is given checked copies in memory to watch.
class TlsFiles {
 public:
  struct Paths {
    std::string cert;
    std::string key;
    // May be empty.
    std::string client_ca;
  };

  // With no paths, there is no TLS.
  explicit TlsFiles(Paths given) : given_(std::move(given)) {}
  TlsFiles(const TlsFiles&) = delete;
  TlsFiles& operator=(const TlsFiles&) = delete;
  ~TlsFiles();

  // On failure the copies stay as they were.
  absl::Status Reload();
  // Each is empty until its file has been read.
  Paths copies() const;

 private:
  struct Copy {
    absl::Status Replace(const std::string& new_text);
    std::string path() const;

    std::string text;
    int descriptor = -1;
  };

  const Paths given_;
  Copy cert_;
  Copy key_;
  Copy client_ca_;
};

}  // namespace hindsight
