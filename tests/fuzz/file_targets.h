// The fuzz targets for the readers of tables, levels and characters.
#pragma once

#include "service/engine/level/level.h"
#include "tests/fuzz/targets.h"

namespace hindsight {

FuzzTarget TableTarget();
FuzzTarget WorkbookTarget();
FuzzTarget ObjTarget();
FuzzTarget GltfTarget();
FuzzTarget FbxTarget();
FuzzTarget HeightmapTarget();
FuzzTarget PackedCharacterTarget();
FuzzTarget GltfCharacterTarget();
FuzzTarget FbxCharacterTarget();

// Makes each kind of query, and throws if the level's packed form has another hash.
void ProbeLevel(const Level& level);

}  // namespace hindsight
