#include "tests/support/expectation.h"

#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/text_format.h"
#include "service/content/message_reader.h"
#include "service/engine/rules/field_path.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::string Differs(const Node& expected, const std::string& path, absl::string_view got,
                    absl::string_view want) {
  return absl::StrFormat("line %d: %s is %s, want %s\n", expected.line, path, got, want);
}

// `index` is -1 for a field that is not repeated.
std::string CompareValue(const Node& expected, const Message& owner, const FieldDescriptor& field,
                         int index, double tolerance, const std::string& path) {
  const auto& reflection = *owner.GetReflection();
  if (field.message_type() != nullptr) {
    return Mismatches(expected,
                      index < 0 ? reflection.GetMessage(owner, &field)
                                : reflection.GetRepeatedMessage(owner, &field, index),
                      tolerance, path);
  }
  std::string got;
  google::protobuf::TextFormat::PrintFieldValueToString(owner, &field, index, &got);
  bool same = got == expected.text;
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    got = index < 0 ? reflection.GetString(owner, &field)
                    : reflection.GetRepeatedString(owner, &field, index);
    same = field.name() == "detail" ? absl::StrContains(got, expected.text) : got == expected.text;
  } else if (field.enum_type() != nullptr) {
    const auto* value = FindEnumValue(*field.enum_type(), expected.text);
    same = value != nullptr && value->name() == got;
  } else if (double a = 0, b = 0;
             absl::SimpleAtod(got, &a) && absl::SimpleAtod(expected.text, &b)) {
    same = std::abs(a - b) <= (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE ? tolerance : 0);
  }
  return same && expected.kind == Node::Kind::kScalar ? ""
                                                      : Differs(expected, path, got, expected.text);
}

std::string CompareField(const Node& expected, const Message& owner, const FieldDescriptor& field,
                         double tolerance, const std::string& path) {
  const auto& reflection = *owner.GetReflection();
  if (!field.is_repeated()) {
    const bool set = reflection.HasField(owner, &field);
    if (expected.kind == Node::Kind::kNull) {
      return set ? Differs(expected, path, "set", "null") : "";
    }
    // The `optional` keyword, which newer Protobuf tells only by the oneof that it makes.
    const bool is_optional = field.containing_oneof() != field.real_containing_oneof();
    if (!set && is_optional) return Differs(expected, path, "unset", expected.text);
    return CompareValue(expected, owner, field, -1, tolerance, path);
  }
  const int size = reflection.FieldSize(owner, &field);
  if (size != std::ssize(expected.items) || expected.kind == Node::Kind::kMap ||
      expected.kind == Node::Kind::kScalar) {
    return Differs(expected, path, absl::StrCat(size, " long"),
                   absl::StrCat("a list of ", expected.items.size()));
  }
  std::string lines;
  for (int i = 0; i < size; ++i) {
    lines += CompareValue(*expected.items[i], owner, field, i, tolerance,
                          absl::StrCat(path, "[", i, "]"));
  }
  return lines;
}

}  // namespace

std::string Mismatches(const Node& expected, const Message& actual, double tolerance,
                       const std::string& path) {
  const google::protobuf::Descriptor& type = *actual.GetDescriptor();
  std::vector<Node::Member> members = expected.members;
  if (IsTuple(type) && std::ssize(expected.items) == type.field_count()) {
    for (int i = 0; i < type.field_count(); ++i) {
      members.push_back({std::string(type.field(i)->name()), expected.line, expected.items[i]});
    }
  } else if (expected.kind != Node::Kind::kMap) {
    return Differs(expected, path, type.name(), "something else");
  }
  std::string lines;
  for (const auto& [key, line, value, bare_key] : members) {
    const FieldDescriptor* field = FindField(type, key, false);
    lines += field == nullptr
                 ? absl::StrCat("line ", line, ": ", NoSuchField(type, key), "\n")
                 : CompareField(*value, actual, *field, tolerance, absl::StrCat(path, ".", key));
  }
  return lines;
}

}  // namespace hindsight
