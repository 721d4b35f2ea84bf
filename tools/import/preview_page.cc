#include "tools/import/preview.h"
#include "tools/report/page.h"

HINDSIGHT_EMBED_TEXT(hindsight_preview_page, HINDSIGHT_PREVIEW_PAGE);

namespace hindsight {

std::string PreviewPage(const v1::CharacterPreview& preview) {
  return PageWithData(hindsight_preview_page, preview);
}

}  // namespace hindsight
