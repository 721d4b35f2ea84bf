#include "tools/scenarios/mirror.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "service/engine/state/refusal.h"

namespace hindsight {
namespace {

// Gives `compare` each entry, under the ruleset's spelling of its name. A name that the ruleset
// lacks is a mistake, or a misspelt one would always have a count of 0.
template <typename CompareEntry>
Mismatches CompareByName(const Node::Member& part, absl::string_view kind, const NameTable& names,
                         CompareEntry compare) {
  if (part.value->kind != Node::Kind::kMap) {
    return {{part.line, part.key + " needs a map, by name"}};
  }
  Mismatches mismatches;
  for (const Node::Member& entry : part.value->members) {
    const Index index = names.Find(entry.key);
    const Mismatches found = index != kNone
                                 ? compare(names[index], *entry.value)
                                 : Mismatches{{entry.line, NoSuch(kind, entry.key, names)}};
    mismatches.insert(mismatches.end(), found.begin(), found.end());
  }
  return mismatches;
}

Mismatches CompareNumber(const Node& expected, double got, double tolerance,
                         const std::string& path) {
  double wanted = 0;
  if (!absl::SimpleAtod(expected.text, &wanted)) return {{expected.line, path + " needs a number"}};
  if (std::abs(got - wanted) <= tolerance) return {};
  return {
      {expected.line, absl::StrFormat("%s is %.12g, and should be %s", path, got, expected.text)}};
}

}  // namespace

void MirroredActor::Apply(const v1::ActorChange& change) {
  for (const auto& attribute : change.attributes()) {
    attributes_[attribute.attribute()] = attribute.value();
  }
  for (const auto& tag : change.tags()) tags_[tag.tag()] = tag.count();
  for (const auto& item : change.items()) items_[item.item()] = item;
  for (const auto& effect : change.effects()) {
    effects_[effect.effect()] += static_cast<double>(effect.stacks()) - stacks_[effect.handle()];
    stacks_[effect.handle()] = effect.stacks();
  }
  if (change.has_equipped()) equipped_ = change.equipped();
}

Mismatches MirroredActor::Compare(const Node::Member& expected, const Rules& rules,
                                  double tolerance) const {
  const std::string actor = "actor " + expected.key;
  if (expected.value->kind != Node::Kind::kMap) return {{expected.line, actor + " needs a map"}};
  Mismatches mismatches;
  for (const Node::Member& part : expected.value->members) {
    const Mismatches found = ComparePart(part, rules, tolerance, actor + "'s ");
    mismatches.insert(mismatches.end(), found.begin(), found.end());
  }
  return mismatches;
}

Mismatches MirroredActor::ComparePart(const Node::Member& part, const Rules& rules,
                                      double tolerance, const std::string& path) const {
  const auto count_in = [&](const std::map<std::string, double>& counts) {
    return [&](const std::string& name, const Node& expected) {
      const double count = counts.contains(name) ? counts.at(name) : 0;
      return CompareNumber(expected, count, tolerance, absl::StrCat(path, "count of ", name));
    };
  };
  const auto attribute = [&](const std::string& name, const Node& expected) -> Mismatches {
    if (!attributes_.contains(name)) return {{expected.line, path + name + " was never reported"}};
    return CompareNumber(expected, attributes_.at(name), tolerance, path + name);
  };
  const auto item = [&](const std::string& name, const Node& expected) {
    v1::ItemInstance held = items_.contains(name) ? items_.at(name) : v1::ItemInstance();
    // So that one which it has never had has a count of 0, and not none.
    held.set_count(held.count());
    return hindsight::Compare(expected, held, tolerance, path + name);
  };
  if (part.key == "attributes") {
    return CompareByName(part, "attribute", rules.attributes.names, attribute);
  }
  if (part.key == "tags") return CompareByName(part, "tag", rules.tags.names(), count_in(tags_));
  if (part.key == "effects") {
    return CompareByName(part, "effect", rules.effects.names, count_in(effects_));
  }
  if (part.key == "items") return CompareByName(part, "item", rules.items.names, item);
  if (part.key != "equipped") {
    return {{part.line, Quoted(part.key) + " is not attributes, tags, effects, items or equipped"}};
  }
  if (part.value->text == equipped_) return {};
  return {{part.line, absl::StrCat(path, "weapon is ", Quoted(equipped_), ", and should be ",
                                   Quoted(part.value->text))}};
}

}  // namespace hindsight
