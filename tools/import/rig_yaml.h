#pragma once

#include <span>
#include <string>

#include "service/engine/geometry/shape.h"
#include "tools/import/folding.h"

namespace hindsight {

// A part of a ruleset, with comments, for a designer to edit. `shapes` are those of the folding's
// hitboxes.
std::string RigYaml(const std::string& name, const SkinnedModel& model, const RestShape& shape,
                    const Anatomy& anatomy, const Folding& folding, std::span<const Shape> shapes);

// A scalar that reads back as this text, in a list or out of one.
std::string YamlText(const std::string& text);

// `start`, and a list in brackets that wraps under itself.
std::string YamlList(const std::string& start, std::span<const std::string> items);

}  // namespace hindsight
