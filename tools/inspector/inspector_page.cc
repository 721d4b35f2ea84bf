#include "tools/inspector/inspector.h"
#include "tools/report/page.h"

HINDSIGHT_EMBED_TEXT(hindsight_inspector_page, HINDSIGHT_INSPECTOR_PAGE);

namespace hindsight {

std::string InspectorPage(const v1::Inspection& inspection) {
  return PageWithData(hindsight_inspector_page, inspection);
}

}  // namespace hindsight
