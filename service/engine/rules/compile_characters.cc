#include "absl/strings/str_format.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

constexpr int kMaxRigsWithCharacters = 256;
constexpr size_t kMaxKeysInRuleset = 4 * kMaxCharacterKeys;

std::shared_ptr<const CharacterRules> NameParts(std::shared_ptr<const Character> character) {
  auto rules = std::make_shared<CharacterRules>();
  const auto add = [](const std::string& name, int32_t index, Catalog<int32_t>& catalog) {
    if (catalog.names.Add(name) != kNone) catalog.rows.push_back(index);
  };
  for (int32_t i = 0; i < std::ssize(character->joints()); ++i) {
    add(character->joints()[i].name, i, rules->joints);
  }
  for (int32_t i = 0; i < std::ssize(character->clips()); ++i) {
    add(character->clips()[i].name(), i, rules->clips);
  }
  rules->character = std::move(character);
  return rules;
}

// Null, with a report, if it is not to be had.
std::shared_ptr<const Character> FindPinned(const Place& place, CharacterFinder find,
                                            const v1::PinnedCharacter& wanted) {
  absl::StatusOr<std::shared_ptr<const Character>> found = find(wanted);
  if (!found.ok()) {
    place.Report(std::string(found.status().message()));
    return nullptr;
  }
  if (wanted.hash() == 0 || wanted.hash() == (*found)->hash()) return *std::move(found);
  place.Report(absl::StrFormat("the character %s does not have the hash %016x",
                               Quoted(wanted.name()), wanted.hash()));
  return nullptr;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Character>> UnpackPinned(const v1::PinnedCharacter& pinned) {
  if (pinned.packed().empty()) {
    return absl::NotFoundError("the ruleset does not hold the character " + Quoted(pinned.name()));
  }
  absl::StatusOr<std::shared_ptr<const Character>> character = Character::Unpack(pinned.packed());
  if (character.ok()) return character;
  return absl::InvalidArgumentError(
      absl::StrCat("the character ", Quoted(pinned.name()), ": ", character.status().message()));
}

void FindCharacters(const Place& root, CharacterFinder find, Rules& rules) {
  google::protobuf::RepeatedPtrField<v1::PinnedCharacter> given;
  given.Swap(rules.source.mutable_characters());
  Catalog<const v1::PinnedCharacter*> pinned;
  for (int i = 0; i < given.size(); ++i) {
    const Place name = root.Field("characters").At(i).Field("name");
    if (name.Declare(pinned.names, given[i].name())) pinned.rows.push_back(&given[i]);
  }
  const auto has_character = [](const v1::Rig& rig) { return !rig.character().empty(); };
  if (std::ranges::count_if(rules.source.rigs(), has_character) > kMaxRigsWithCharacters) {
    return root.Field("rigs").Report(
        absl::StrCat("at most ", kMaxRigsWithCharacters, " rigs may have a character"));
  }
  NameTable tried;
  size_t keys = 0;
  for (int i = 0; i < rules.source.rigs_size(); ++i) {
    const std::string& name = rules.source.rigs(i).character();
    if (name.empty() || tried.Add(name) == kNone) continue;
    const Place place = root.Field("rigs").At(i).Field("character");
    v1::PinnedCharacter pin;
    pin.set_name(name);
    const Index index = pinned.names.Find(name);
    std::shared_ptr<const Character> character =
        FindPinned(place, find, index != kNone ? *pinned[index] : pin);
    if (!character) continue;
    keys += character->key_count();
    if (keys > kMaxKeysInRuleset) {
      return place.Report(
          absl::StrCat("the ruleset's characters have over ", kMaxKeysInRuleset, " keys together"));
    }
    pin.set_hash(character->hash());
    *rules.source.add_characters() = pin;
    rules.characters.names.Add(name);
    rules.characters.rows.push_back(NameParts(std::move(character)));
  }
}

}  // namespace hindsight
