#pragma once

#include "hindsight/v1/ruleset.pb.h"
#include "service/content/message_reader.h"

namespace hindsight {

// Adds the row as a move of the moveset that its id names, creating the moveset if it is new. False
// if the table has a stance column and this row's stance differs from the moveset's.
bool AddMove(Node row, bool gives_stances, const MessageReader::Source& source,
             MessageReader& reader, v1::Ruleset& ruleset);

}  // namespace hindsight
