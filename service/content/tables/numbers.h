#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace hindsight {

// Reads a table's numbers, whichever mark it uses for decimals. "1,200" could be either of two
// numbers, so it takes the table's other cells to tell.
class NumberStyle {
 public:
  // `declared` is '.', ',' or 0. `usual` is the mark that the kind of file implies, or 0.
  NumberStyle(char declared, char usual) : declared_(declared), usual_(usual) {}

  // Call this for every numeric cell before the first Read.
  void Observe(absl::string_view cell);
  absl::StatusOr<double> Read(absl::string_view cell) const;

 private:
  char declared_;
  char usual_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

}  // namespace hindsight
