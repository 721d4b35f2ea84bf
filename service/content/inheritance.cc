#include "service/content/inheritance.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;

template <typename Definition>
using ById = absl::flat_hash_map<std::string, const Definition*>;

template <typename Definition>
bool Inherits(const ById<Definition>& by_id, const Definition* child,
              const FieldDescriptor& field) {
  const google::protobuf::Reflection& reflection = *Definition::GetReflection();
  // The limit ends a cycle of `extends`, which the ruleset compiler reports.
  for (size_t depth = 0; depth < kDeepestNesting; ++depth) {
    const auto parent = by_id.find(absl::AsciiStrToLower(child->extends()));
    if (child->extends().empty() || parent == by_id.end() ||
        std::count(child->without().begin(), child->without().end(), field.name()) > 0) {
      return false;
    }
    child = parent->second;
    if (field.is_repeated() ? reflection.FieldSize(*child, &field) > 0
                            : reflection.HasField(*child, &field)) {
      return true;
    }
  }
  return false;
}

template <typename Definition>
void CheckList(const char* name, const google::protobuf::RepeatedPtrField<Definition>& list,
               const MessageReader& reader, FileProblems& problems) {
  ById<Definition> by_id;
  for (const Definition& definition : list) {
    by_id.try_emplace(absl::AsciiStrToLower(definition.id()), &definition);
  }
  const google::protobuf::Descriptor& type = *Definition::GetDescriptor();
  for (int i = 0; i < list.size(); ++i) {
    if (list[i].extends().empty()) continue;
    for (int f = 0; f < type.field_count(); ++f) {
      const FieldDescriptor& field = *type.field(f);
      const std::string path = absl::StrCat(name, "[", i, "].", field.name());
      const Location* where = reader.LocateEmpty(path);
      if (where == nullptr || field.name() == "without" || !Inherits(by_id, &list[i], field)) {
        continue;
      }
      problems.Add(*where, absl::StrCat(path, ": an empty value keeps what it inherits; to drop ",
                                        "that, write `without: [", field.name(), "]`"));
    }
  }
}

}  // namespace

void CheckEmptyOverrides(const v1::Ruleset& ruleset, const MessageReader& reader,
                         FileProblems& problems) {
  CheckList("weapons", ruleset.weapons(), reader, problems);
  CheckList("armors", ruleset.armors(), reader, problems);
}

}  // namespace hindsight
