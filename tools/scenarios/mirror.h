#pragma once

#include <map>
#include <string>

#include "hindsight/v1/results.pb.h"
#include "service/engine/rules/rules.h"
#include "tools/scenarios/expectation.h"

namespace hindsight {

// What a game knows of an actor from the results' changes alone.
class MirroredActor {
 public:
  void Apply(const v1::ActorChange& change);
  // `expected` is this actor's entry in a frame's `mirror`.
  Mismatches Compare(const Node::Member& expected, const Rules& rules, double tolerance) const;

 private:
  Mismatches ComparePart(const Node::Member& part, const Rules& rules, double tolerance,
                         const std::string& path) const;

  std::map<std::string, double> attributes_;
  std::map<std::string, double> tags_;
  std::map<std::string, double> effects_;
  // By handle.
  std::map<uint64_t, uint32_t> stacks_;
  std::map<std::string, v1::ItemInstance> items_;
  std::string equipped_;
};

}  // namespace hindsight
