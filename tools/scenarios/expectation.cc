#include "tools/scenarios/expectation.h"

#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "google/protobuf/text_format.h"
#include "service/content/message_reader.h"
#include "service/engine/rules/field_path.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// `index` is -1 for a field that is not repeated.
std::string TextOf(const Message& owner, const FieldDescriptor& field, int index) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintFieldValueToString(owner, &field, index, &text);
  return text;
}

// The start of a list, so that a reader can see what came instead.
std::string GlimpseOf(const Message& owner, const FieldDescriptor& field) {
  constexpr int kEntries = 3;
  constexpr size_t kCharacters = 160;
  const int size = owner.GetReflection()->FieldSize(owner, &field);
  std::string text;
  for (int i = 0; i < std::min(size, kEntries); ++i) {
    const std::string entry = TextOf(owner, field, i);
    const size_t end = entry.size() > kCharacters ? entry.rfind(' ', kCharacters) : entry.size();
    absl::StrAppend(&text, "\n  [", i, "] ", entry.substr(0, end),
                    end < entry.size() ? " ..." : "");
  }
  return text;
}

class Comparer {
 public:
  explicit Comparer(double tolerance) : tolerance_(tolerance) {}

  Mismatches Take() { return std::move(mismatches_); }

  void CompareMessage(const Node& expected, const Message& actual, const std::string& path) {
    const google::protobuf::Descriptor& type = *actual.GetDescriptor();
    std::vector<Node::Member> members = expected.members;
    if (IsTuple(type) && std::ssize(expected.items) == type.field_count()) {
      for (int i = 0; i < type.field_count(); ++i) {
        members.push_back({std::string(type.field(i)->name()), expected.line, expected.items[i]});
      }
    } else if (expected.kind != Node::Kind::kMap) {
      return Add(expected.line, path.empty() ? "expect" : path,
                 " needs a map with the fields of a ", type.name());
    }
    for (const auto& [key, line, value, bare_key] : members) {
      if (const FieldDescriptor* field = FindField(type, key, /*loose=*/false)) {
        CompareField(*value, actual, *field, path.empty() ? key : absl::StrCat(path, ".", key));
      } else {
        Add(line, NoSuchField(type, key));
      }
    }
  }

 private:
  template <typename... Words>
  void Add(int line, const Words&... words) {
    mismatches_.push_back({line, absl::StrCat(words...)});
  }

  void CompareField(const Node& expected, const Message& owner, const FieldDescriptor& field,
                    const std::string& path) {
    if (field.is_repeated()) return CompareList(expected, owner, field, path);
    const bool is_set = owner.GetReflection()->HasField(owner, &field);
    // The `optional` keyword, which newer Protobuf tells only by the oneof that it makes.
    const bool is_optional = field.containing_oneof() != field.real_containing_oneof();
    if (expected.kind == Node::Kind::kNull) {
      if (is_set) {
        Add(expected.line, path, " is ", TextOf(owner, field, -1), ", and should be unset");
      }
    } else if (!is_set && is_optional) {
      Add(expected.line, path, " is unset, and should be ", expected.text);
    } else {
      CompareValue(expected, owner, field, -1, path);
    }
  }

  void CompareList(const Node& expected, const Message& owner, const FieldDescriptor& field,
                   const std::string& path) {
    if (expected.kind == Node::Kind::kMap || expected.kind == Node::Kind::kScalar) {
      return Add(expected.line, path, " needs a list");
    }
    const int size = owner.GetReflection()->FieldSize(owner, &field);
    if (size != std::ssize(expected.items)) {
      return Add(expected.line, path, " has ", size, ", and should have ", expected.items.size(),
                 GlimpseOf(owner, field));
    }
    for (int i = 0; i < size; ++i) {
      CompareValue(*expected.items[i], owner, field, i, absl::StrCat(path, "[", i, "]"));
    }
  }

  void CompareValue(const Node& expected, const Message& owner, const FieldDescriptor& field,
                    int index, const std::string& path) {
    const auto& reflection = *owner.GetReflection();
    if (field.message_type() != nullptr) {
      return CompareMessage(expected,
                            index < 0 ? reflection.GetMessage(owner, &field)
                                      : reflection.GetRepeatedMessage(owner, &field, index),
                            path);
    }
    if (expected.kind != Node::Kind::kScalar) return Add(expected.line, path, " needs one value");
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      return CompareString(expected,
                           index < 0 ? reflection.GetString(owner, &field)
                                     : reflection.GetRepeatedString(owner, &field, index),
                           /*is_part=*/field.name() == "detail", path);
    }
    const std::string got = TextOf(owner, field, index);
    if (!Agree(field, got, expected.text)) {
      Add(expected.line, path, " is ", got, ", and should be ", expected.text);
    }
  }

  void CompareString(const Node& expected, const std::string& got, bool is_part,
                     const std::string& path) {
    if (is_part ? absl::StrContains(got, expected.text) : got == expected.text) return;
    Add(expected.line, path, " is ", Quoted(got), ", and should ", is_part ? "contain " : "be ",
        Quoted(expected.text));
  }

  bool Agree(const FieldDescriptor& field, const std::string& got, const std::string& want) const {
    if (field.enum_type() != nullptr) {
      const auto* value = FindEnumValue(*field.enum_type(), want);
      return value != nullptr && value->name() == got;
    }
    double got_number = 0;
    double wanted_number = 0;
    if (!absl::SimpleAtod(got, &got_number) || !absl::SimpleAtod(want, &wanted_number)) {
      return absl::EqualsIgnoreCase(got, want);
    }
    const bool is_whole = field.cpp_type() != FieldDescriptor::CPPTYPE_DOUBLE;
    return std::abs(got_number - wanted_number) <= (is_whole ? 0 : tolerance_);
  }

  const double tolerance_;
  Mismatches mismatches_;
};

}  // namespace

Mismatches Compare(const Node& expected, const Message& actual, double tolerance,
                   const std::string& path) {
  Comparer comparer(tolerance);
  comparer.CompareMessage(expected, actual, path);
  return comparer.Take();
}

}  // namespace hindsight
