#include "service/base/quoted.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

bool IsUtf8Continuation(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::string Quoted(absl::string_view text) {
  size_t length = std::min(text.size(), kLongestQuote);
  // Cutting inside a character would make a protobuf string invalid.
  while (length > 0 && length < text.size() && IsUtf8Continuation(text[length])) --length;
  return absl::StrCat("\"", absl::Utf8SafeCEscape(text.substr(0, length)),
                      length < text.size() ? "...\"" : "\"");
}

}  // namespace hindsight
