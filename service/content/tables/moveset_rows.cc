#include "service/content/tables/moveset_rows.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace hindsight {
namespace {

std::set<std::string> StanceIn(const Node& row) {
  std::set<std::string> stance;
  const Node* cell = row.Find("stance_tags");
  if (cell == nullptr) return stance;
  for (const Node::Ptr& tag : cell->items) stance.insert(absl::AsciiStrToLower(tag->text));
  return stance;
}

std::set<std::string> StanceOf(const v1::Moveset& moveset) {
  std::set<std::string> stance;
  for (const std::string& tag : moveset.stance_tags()) stance.insert(absl::AsciiStrToLower(tag));
  return stance;
}

}  // namespace

bool AddMove(Node row, bool gives_stances, const MessageReader::Source& source,
             MessageReader& reader, v1::Ruleset& ruleset) {
  const std::string id = row.Find("id")->text;
  auto& movesets = *ruleset.mutable_movesets();
  const auto found = std::find_if(movesets.begin(), movesets.end(), [&](const v1::Moveset& known) {
    return absl::EqualsIgnoreCase(known.id(), id);
  });
  const int index = static_cast<int>(found - movesets.begin());
  const bool is_new = index == movesets.size();
  const bool has_stance =
      !is_new && (movesets[index].moves_size() > 0 || movesets[index].stance_tags_size() > 0);
  if (gives_stances && has_stance && StanceIn(row) != StanceOf(movesets[index])) return false;
  Node moveset{Node::Kind::kMap, row.line};
  // The id and the stance belong to the moveset, not the move, and may be set only once.
  for (const Node::Member& member : row.members) {
    if (member.key == "id" && is_new) moveset.members.push_back(member);
    if (member.key == "stance_tags" && !has_stance) moveset.members.push_back(member);
  }
  std::erase_if(row.members, [](const Node::Member& member) {
    return member.key == "id" || member.key == "stance_tags";
  });
  moveset.members.push_back({"moves", moveset.line, std::make_shared<const Node>(std::move(row))});
  if (is_new) movesets.Add();
  reader.Read(moveset, source, movesets[index], absl::StrCat("movesets[", index, "]"));
  return true;
}

}  // namespace hindsight
