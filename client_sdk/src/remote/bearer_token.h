#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "hindsight/v1/client.pb.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {

// The first in the text of a file that has one on each line, and # for comments.
absl::StatusOr<std::string> FirstTokenIn(std::string text);
absl::StatusOr<std::string> ReadTokenFile(const std::string& path);

// The token that a client presents now. Any thread may call any method.
class BearerToken {
 public:
  explicit BearerToken(const v1::ClientOptions& options)
      : file_(options.bearer_token_file()), token_(options.bearer_token()) {}

  // Reads the file again, if there is one.
  std::string Get();
  void Set(const std::string& token);

 private:
  Mutex mutex_;
  std::string file_ ABSL_GUARDED_BY(mutex_);
  std::string token_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight::sdk
