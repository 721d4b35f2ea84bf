// What a # or // at the start of a cell means.
#pragma once

#include <string>

namespace hindsight {

enum class Mark {
  // Not a mark at all: there is none, or it starts a colour or a spreadsheet's error.
  kUnmarked,
  // As in "#1". It is more likely a number sign than a mark.
  kNumberSign,
  // As in "#Old Gun". It switches a row off, though a name could start so.
  kSwitch,
  // As in "# old guns", "#" or "//".
  kComment,
};

Mark MarkOf(const std::string& text);

// Such as #REF! or #N/A.
bool IsSpreadsheetError(const std::string& text);

inline constexpr char kNumberSignWarning[] =
    "this row is read, though it has a # in front; to switch it off, put a space after the #";
inline constexpr char kSwitchWarning[] =
    "a # switches off this row, and any like it; put a space after the # if that is meant";

}  // namespace hindsight
