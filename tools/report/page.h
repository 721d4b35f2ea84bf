#pragma once

#include <string>

#include "absl/strings/str_replace.h"
#include "google/protobuf/util/json_util.h"

// Defines `name` as a C string with the contents of a file that the build has made.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
#define HINDSIGHT_EMBED_TEXT(name, path)                                              \
  asm(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const char name[]
// NOLINTEND(bugprone-macro-parentheses)

namespace hindsight {

inline std::string PageWithData(absl::string_view page, const google::protobuf::Message& data) {
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(data, &json).ok()) json = "{}";
  // With no `<` in it, no name can close the script element that holds the data.
  return absl::StrReplaceAll(page, {{"/*DATA*/", absl::StrReplaceAll(json, {{"<", "\\u003c"}})}});
}

}  // namespace hindsight
