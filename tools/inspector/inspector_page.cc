#include "absl/strings/str_replace.h"
#include "google/protobuf/util/json_util.h"
#include "tools/inspector/inspector.h"

// The page that the build assembled, as a C string.
asm(".pushsection .rodata\n"
    "hindsight_inspector_page: .incbin \"" HINDSIGHT_INSPECTOR_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char hindsight_inspector_page[];

namespace hindsight {

std::string InspectorPage(const v1::Inspection& inspection) {
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(inspection, &json).ok()) json = "{}";
  // With no `<` in it, no name can close the script element that holds the data.
  return absl::StrReplaceAll(hindsight_inspector_page,
                             {{"/*DATA*/", absl::StrReplaceAll(json, {{"<", "\\u003c"}})}});
}

}  // namespace hindsight
