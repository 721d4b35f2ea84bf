#include "service/engine/rules/field_path.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const FieldDescriptor* FieldNamed(const Descriptor& type, absl::string_view name) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->name() == name || type.field(i)->json_name() == name) return type.field(i);
  }
  return nullptr;
}

// Takes it off the start of `rest`, if it is there.
std::optional<int> TakeIndex(absl::string_view& rest) {
  if (rest.empty()) return std::nullopt;
  const bool in_brackets = rest.front() == '[';
  const size_t end = std::min(rest.find(in_brackets ? ']' : '.', 1), rest.size());
  int index = 0;
  if (!absl::SimpleAtoi(rest.substr(1, end - 1), &index) || index < 0) return std::nullopt;
  rest.remove_prefix(std::min(in_brackets ? end + 1 : end, rest.size()));
  return index;
}

}  // namespace

absl::StatusOr<FieldPath> ParseFieldPath(const Descriptor& type, absl::string_view text) {
  FieldPath path;
  const Descriptor* owner = &type;
  while (true) {
    const absl::string_view name = text.substr(0, text.find_first_of(".["));
    text.remove_prefix(name.size());
    FieldStep& step = path.emplace_back(FieldStep{FieldNamed(*owner, name)});
    if (step.field == nullptr) return absl::InvalidArgumentError(NoSuchField(*owner, name));
    if (step.field->is_map() && text.size() > 1 && absl::ConsumePrefix(&text, ".")) {
      step.key = std::string(text);
      return path;
    }
    if (step.field->is_repeated() && !step.field->is_map()) step.index = TakeIndex(text);
    if (text.empty()) return path;
    owner = step.field->message_type();
    if (owner == nullptr || !absl::ConsumePrefix(&text, ".")) {
      return absl::InvalidArgumentError(
          absl::StrCat(step.field->name(), " has no part ", Quoted(text)));
    }
  }
}

std::string SpellFieldPath(const FieldPath& path) {
  std::string text;
  for (const FieldStep& step : path) {
    absl::StrAppend(&text, text.empty() ? "" : ".", step.field->name());
    if (step.index) absl::StrAppend(&text, "[", *step.index, "]");
    if (step.key) absl::StrAppend(&text, "[", *step.key, "]");
  }
  return text;
}

const FieldDescriptor& ValueFieldOf(const FieldPath& path) {
  const FieldStep& last = path.back();
  return last.key ? *last.field->message_type()->map_value() : *last.field;
}

std::string NoSuchField(const Descriptor& type, absl::string_view name) {
  std::vector<std::string> known;
  known.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) known.emplace_back(type.field(i)->name());
  return absl::StrCat(type.name(), " has no field ", Quoted(name), DidYouMean(name, known));
}

}  // namespace hindsight
