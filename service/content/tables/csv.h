#pragma once

#include <string>

#include "service/content/tables/sheet.h"

namespace hindsight {

// `text` has \n for its line ends. A cell whose quote is never closed ends in a line break.
Sheet ParseCsv(const std::string& text, char delimiter);

}  // namespace hindsight
