#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace hindsight {

struct Location {
  std::string file;
  // From 1. 0: the file as a whole.
  int line = 0;
};

// The mistakes found in some files, so that all can be reported at once.
class FileProblems {
 public:
  void Add(const Location& where, absl::string_view message) {
    constexpr size_t kMaxListed = 200;
    ++count_;
    if (lines_.size() == kMaxListed) return;
    lines_.push_back(where.line > 0 ? absl::StrCat(where.file, ":", where.line, ": ", message)
                                    : absl::StrCat(where.file, ": ", message));
  }

  bool empty() const { return lines_.empty(); }
  // With those that are too many to list, so that a caller can tell whether a step added any.
  size_t size() const { return count_; }

  // INVALID_ARGUMENT with a line for each, in the form that editors can jump to.
  absl::Status ToStatus() const {
    if (empty()) return absl::OkStatus();
    std::string message;
    for (const std::string& line : lines_) {
      absl::StrAppend(&message, message.empty() ? "" : "\n", line);
    }
    return absl::InvalidArgumentError(message);
  }

 private:
  std::vector<std::string> lines_;
  size_t count_ = 0;
};

}  // namespace hindsight
