#pragma once

#include <string>
#include <vector>

namespace hindsight {

// One scene that uses every part of the reader, as text and as binary.
std::vector<std::string> FbxSeeds();
std::vector<std::string> FbxCharacterSeeds();

}  // namespace hindsight
