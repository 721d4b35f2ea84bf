#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "service/engine/rules/names.h"

namespace hindsight {

struct Location {
  std::string file;
  // From 1. 0: the file as a whole. In a workbook, the row.
  int line = 0;
  // In a workbook.
  std::string sheet;

  Location AtLine(int other_line) const { return {file, other_line, sheet}; }
};

// What loads, but may not do what was meant. Each is a line, in the form that editors can jump to.
using Warnings = std::vector<std::string>;

// The mistakes and doubts found in some files, so that all can be reported at once.
class FileProblems {
 public:
  void Add(const Location& where, absl::string_view message) {
    ++count_;
    if (lines_.size() < kMaxListed) lines_.push_back(LineFor(where, "", message));
  }
  void Warn(const Location& where, absl::string_view message) {
    if (warnings_.size() < kMaxListed) warnings_.push_back(LineFor(where, "warning: ", message));
  }

  // These two are of the mistakes alone.
  bool empty() const { return lines_.empty(); }
  // With those that are too many to list, so that a caller can tell whether a step added any.
  size_t size() const { return count_; }

  // INVALID_ARGUMENT with a line for each mistake.
  absl::Status ToStatus() const {
    return empty() ? absl::OkStatus() : absl::InvalidArgumentError(absl::StrJoin(lines_, "\n"));
  }
  // `out` may be null.
  void AppendWarningsTo(Warnings* out) const {
    if (out != nullptr) out->insert(out->end(), warnings_.begin(), warnings_.end());
  }

 private:
  static constexpr size_t kMaxListed = 200;

  static std::string LineFor(const Location& where, absl::string_view kind,
                             absl::string_view message) {
    return absl::StrCat(where.file, where.line > 0 ? absl::StrCat(":", where.line) : "", ": ", kind,
                        where.sheet.empty() ? "" : "sheet " + Quoted(where.sheet) + ": ", message);
  }

  std::vector<std::string> lines_;
  size_t count_ = 0;
  Warnings warnings_;
};

}  // namespace hindsight
