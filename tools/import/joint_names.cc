#include "tools/import/joint_names.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace hindsight {
namespace {

struct PartWords {
  BodyPart part;
  absl::string_view plain_name;
  absl::string_view words;
};

// The first that matches counts, so "LeftHandThumb" is a finger and "forearm_twist" a helper. Two
// words of a name that follow each other also match as one.
constexpr auto kPartWords = std::to_array<PartWords>({
    {BodyPart::kHelper, "",
     "twist roll ik pole target ctrl control mch tweak end nub slot handslot socket attach "
     "corrective correctiveroot share helper breast"},
    {BodyPart::kFinger, "", "finger fingers thumb index middle ring pinky little metacarpal"},
    {BodyPart::kToe, "toes", "toe toes toebase ball"},
    {BodyPart::kEye, "", "eye"},
    {BodyPart::kAppendage, "", "tail wing tentacle"},
    {BodyPart::kHand, "hand", "hand wrist palm"},
    {BodyPart::kFoot, "foot", "foot ankle heel paw hoof"},
    {BodyPart::kForearm, "forearm", "forearm lowerarm armlower lowarm elbow"},
    {BodyPart::kShoulder, "shoulder", "shoulder clavicle collar collarbone scapula"},
    {BodyPart::kUpperArm, "upper_arm", "upperarm uparm arm shldr humerus"},
    {BodyPart::kThigh, "thigh", "thigh upleg upperleg legupper femur"},
    {BodyPart::kShin, "shin", "shin calf lowerleg lowleg leg knee"},
    {BodyPart::kNeck, "neck", "neck"},
    {BodyPart::kHead, "head", "head skull"},
    {BodyPart::kChest, "chest", "chest upperchest ribcage"},
    {BodyPart::kHips, "hips", "hips hip pelvis"},
    {BodyPart::kSpine, "spine", "spine abdomen waist stomach torso"},
});

bool StartsNewWord(absl::string_view name, size_t i) {
  const char last = name[i - 1];
  if (absl::ascii_isdigit(last) != absl::ascii_isdigit(name[i])) return true;
  const bool ends_capitals = i + 1 < name.size() && absl::ascii_islower(name[i + 1]);
  return absl::ascii_isupper(name[i]) && (absl::ascii_islower(last) || ends_capitals);
}

}  // namespace

std::vector<std::string> WordsOf(absl::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalnum(name[i])) continue;
    if (i == 0 || !absl::ascii_isalnum(name[i - 1]) || StartsNewWord(name, i)) words.emplace_back();
    words.back() += absl::ascii_tolower(name[i]);
  }
  return words;
}

JointMeaning MeaningOfName(absl::string_view name) {
  JointMeaning meaning;
  std::vector<std::string> words = WordsOf(name);
  for (size_t i = words.size(); i-- > 1;) words.push_back(words[i - 1] + words[i]);
  const auto has = [&](absl::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("l") || has("left")) meaning.side = BodySide::kLeft;
  if (has("r") || has("right")) meaning.side = BodySide::kRight;
  for (const PartWords& entry : kPartWords) {
    const std::vector<absl::string_view> known = absl::StrSplit(entry.words, ' ');
    if (std::ranges::none_of(known, has)) continue;
    meaning.part = entry.part;
    break;
  }
  // Some name a thigh for the joint at its top.
  if (has("hip") && meaning.part == BodyPart::kHips && meaning.side != BodySide::kMiddle) {
    meaning.part = BodyPart::kThigh;
  }
  return meaning;
}

std::string PlainNameOf(const JointMeaning& meaning) {
  const auto* entry = std::ranges::find(kPartWords, meaning.part, &PartWords::part);
  if (entry == kPartWords.end() || entry->plain_name.empty()) return "";
  if (meaning.side == BodySide::kMiddle) return std::string(entry->plain_name);
  return absl::StrCat(entry->plain_name, meaning.side == BodySide::kLeft ? "_l" : "_r");
}

}  // namespace hindsight
