#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/base/mutex.h"

namespace hindsight {

// The bearer tokens in a file: one a line, with # for comments. Any thread may call any method.
class Tokens {
 public:
  // With no file, every call is admitted.
  explicit Tokens(std::string file) : file_(std::move(file)) {}

  // A file that cannot be read or has no token is an error, and the last good tokens stay.
  absl::Status Reload();

  // `authorization` is the header's value. The time taken does not depend on how near a guess is.
  bool Admits(absl::string_view authorization) const;

 private:
  const std::string file_;
  mutable Mutex mutex_;
  std::vector<std::string> tokens_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
