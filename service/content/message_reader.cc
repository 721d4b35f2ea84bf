#include "service/content/message_reader.h"

#include <cmath>
#include <limits>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/descriptor.h"
#include "service/content/text.h"
#include "service/engine/rules/field_path.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

std::optional<double> ToDouble(const std::string& text) {
  double value = 0;
  return absl::SimpleAtod(text, &value) ? std::optional(value) : std::nullopt;
}

template <typename Integer>
std::optional<Integer> ToInteger(const std::string& text) {
  Integer value = 0;
  if (absl::SimpleAtoi(text, &value)) return value;
  // Also accepts 30.000000 or 1e6, as long as a double holds the value exactly.
  constexpr double kLargestExactInteger = 0x1p53;
  const std::optional<double> real = ToDouble(text);
  if (!real || *real != std::floor(*real) || std::abs(*real) > kLargestExactInteger ||
      !std::in_range<Integer>(static_cast<int64_t>(*real))) {
    return std::nullopt;
  }
  return static_cast<Integer>(*real);
}

std::optional<bool> ToBool(const std::string& text) {
  bool value = false;
  return absl::SimpleAtob(text, &value) ? std::optional(value) : std::nullopt;
}

std::optional<std::string> ToText(const std::string& text, const FieldDescriptor& field) {
  std::string bytes;
  if (field.type() == FieldDescriptor::TYPE_BYTES) {
    return absl::Base64Unescape(text, &bytes) ? std::optional(bytes) : std::nullopt;
  }
  // An escape can make bytes that protobuf would refuse to read back.
  const bool ascii = std::all_of(text.begin(), text.end(), absl::ascii_isascii);
  return ascii || DecodeText(" " + text).ok() ? std::optional(text) : std::nullopt;
}

std::string EnumChoices(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  names.reserve(type.value_count());
  for (int i = 0; i < type.value_count(); ++i) names.push_back(ShortName(*type.value(i)));
  return "one of " + absl::StrJoin(names, ", ");
}

// Returns what the text should have been, or nothing if it was stored.
std::string StoreScalar(const std::string& text, Message& message, const FieldDescriptor& field) {
  const Reflection& reflection = *message.GetReflection();
  const auto store = [&]<typename T>(
                         const std::optional<T>& value,
                         void (Reflection::*set)(Message*, const FieldDescriptor*, T) const,
                         void (Reflection::*add)(Message*, const FieldDescriptor*, T) const,
                         const std::string& wanted) -> std::string {
    if (!value) return wanted;
    const auto setter = field.is_repeated() ? add : set;
    (reflection.*setter)(&message, &field, *value);
    return "";
  };
  const char* const unsigned_wanted = "a whole number, 0 or more";
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(ToDouble(text), &Reflection::SetDouble, &Reflection::AddDouble, "a number");
    case FieldDescriptor::CPPTYPE_FLOAT:
      return store(std::optional<float>(ToDouble(text)), &Reflection::SetFloat,
                   &Reflection::AddFloat, "a number");
    case FieldDescriptor::CPPTYPE_INT32:
      return store(ToInteger<int32_t>(text), &Reflection::SetInt32, &Reflection::AddInt32,
                   "a whole number");
    case FieldDescriptor::CPPTYPE_INT64:
      return store(ToInteger<int64_t>(text), &Reflection::SetInt64, &Reflection::AddInt64,
                   "a whole number");
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(ToInteger<uint32_t>(text), &Reflection::SetUInt32, &Reflection::AddUInt32,
                   unsigned_wanted);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(ToInteger<uint64_t>(text), &Reflection::SetUInt64, &Reflection::AddUInt64,
                   unsigned_wanted);
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(ToBool(text), &Reflection::SetBool, &Reflection::AddBool, "true or false");
    case FieldDescriptor::CPPTYPE_ENUM: {
      const auto* value = FindEnumValue(*field.enum_type(), text);
      if (value == nullptr) return EnumChoices(*field.enum_type());
      return store(std::optional(value->number()), &Reflection::SetEnumValue,
                   &Reflection::AddEnumValue, "");
    }
    default:
      break;
  }
  std::optional<std::string> value = ToText(text, field);
  if (!value) return field.type() == FieldDescriptor::TYPE_BYTES ? "base64" : "valid text";
  if (field.is_repeated()) {
    reflection.AddString(&message, &field, *std::move(value));
  } else {
    reflection.SetString(&message, &field, *std::move(value));
  }
  return "";
}

}  // namespace

const FieldDescriptor* FindField(const Descriptor& type, absl::string_view name, bool loose) {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const bool matches = loose ? LooseName(field->name()) == LooseName(name)
                               : field->name() == name || field->json_name() == name;
    if (matches) return field;
  }
  return nullptr;
}

std::string ShortName(const google::protobuf::EnumValueDescriptor& value) {
  // Every enum here begins with PREFIX_UNSPECIFIED.
  const size_t prefix = value.type()->value(0)->name().size() - std::string("UNSPECIFIED").size();
  return std::string(value.name().substr(prefix));
}

const google::protobuf::EnumValueDescriptor* FindEnumValue(
    const google::protobuf::EnumDescriptor& type, absl::string_view name) {
  if (int number = 0; absl::SimpleAtoi(name, &number)) return type.FindValueByNumber(number);
  const std::string wanted = LooseName(name);
  for (int i = 0; i < type.value_count(); ++i) {
    const auto* value = type.value(i);
    if (wanted == LooseName(value->name()) || wanted == LooseName(ShortName(*value))) return value;
  }
  return nullptr;
}

bool IsTuple(const Descriptor& type) {
  return type.name() == "Vec3" || type.name() == "Quat" || type.name() == "Point";
}

bool IsPartOfTable(const Descriptor& type) {
  return type.name() == "Column" || type.name() == "Filter";
}

bool HasShorthand(const Descriptor& type) {
  return IsPartOfTable(type) || type.name() == "Amount" || type.name() == "Scale" ||
         type.name() == "Rule";
}

void MessageReader::Read(const Node& node, const Source& source, Message& message,
                         const std::string& path) {
  source_ = source;
  locations_.try_emplace(path, At(path.empty() ? 0 : node.line));
  ReadFields(node, message, path);
}

void MessageReader::Report(int line, const std::string& path, absl::string_view message) {
  problems_.Add(At(line), absl::StrCat(path, path.empty() ? "" : ": ", message));
}

void MessageReader::ReadFields(const Node& node, Message& message, const std::string& path) {
  const Descriptor& type = *message.GetDescriptor();
  const auto path_to = [&](const FieldDescriptor& field) {
    return absl::StrCat(path, path.empty() ? "" : ".", field.name());
  };
  if (IsTuple(type) && node.kind == Node::Kind::kList) {
    if (static_cast<int>(node.items.size()) != type.field_count()) {
      return Report(node.line, path, absl::StrCat("needs ", type.field_count(), " numbers"));
    }
    for (int i = 0; i < type.field_count(); ++i) {
      ReadValue(*node.items[i], message, *type.field(i), path_to(*type.field(i)));
    }
    return;
  }
  if (HasShorthand(type) && (node.kind == Node::Kind::kScalar || node.kind == Node::Kind::kList)) {
    return ReadField(node, message, *type.field(0), path_to(*type.field(0)));
  }
  if (node.kind != Node::Kind::kMap) {
    return Report(node.line, path, absl::StrCat("needs the keys and values of a ", type.name()));
  }
  for (const auto& [key, line, value, bare_key] : node.members) {
    if (path.empty() && key == "$schema") continue;
    const FieldDescriptor* field = FindField(type, key, source_.loose_names);
    const bool is_empty = value->kind == Node::Kind::kNull ||
                          (value->kind == Node::Kind::kList && value->items.empty());
    if (field != nullptr && is_empty && !source_.loose_names) {
      empties_.try_emplace(path_to(*field), At(line));
    }
    if (field == nullptr) {
      Report(line, path, NoSuchField(type, key));
    } else if (value->kind != Node::Kind::kNull) {
      ReadField(*value, message, *field, path_to(*field));
    } else if (!value->bare && !field->is_repeated() &&
               field->cpp_type() < FieldDescriptor::CPPTYPE_STRING) {
      Report(line, path_to(*field), "has no value");
    }
  }
}

void MessageReader::ReadField(const Node& node, Message& message, const FieldDescriptor& field,
                              const std::string& path) {
  const Reflection& reflection = *message.GetReflection();
  if (!field.is_repeated()) {
    const auto* oneof = field.real_containing_oneof();
    const FieldDescriptor* already_set =
        oneof != nullptr ? reflection.GetOneofFieldDescriptor(message, oneof) : nullptr;
    if (already_set != nullptr && already_set != &field) {
      return Report(node.line, path,
                    absl::StrCat("cannot be given together with ", already_set->name()));
    }
    return ReadValue(node, message, field, path);
  }
  locations_.insert_or_assign(path, At(node.line));
  if (field.is_map()) {
    if (node.kind != Node::Kind::kMap) return Report(node.line, path, "needs keys and values");
    for (const auto& [key, line, value, bare_key] : node.members) {
      Message& entry = *reflection.AddMessage(&message, &field);
      StoreScalar(key, entry, *field.message_type()->map_key());
      ReadValue(*value, entry, *field.message_type()->map_value(),
                absl::StrCat(path, "[", key, "]"));
    }
    return;
  }
  const auto add = [&](const Node& item) {
    // Lists of numbers can be long and no problem refers to one item, so no location is kept.
    if (field.is_packable() && item.kind == Node::Kind::kScalar &&
        StoreScalar(item.text, message, field).empty()) {
      return;
    }
    ReadValue(item, message, field,
              absl::StrCat(path, "[", reflection.FieldSize(message, &field), "]"));
  };
  if (node.kind != Node::Kind::kList) return add(node);
  for (const Node::Ptr& item : node.items) add(*item);
}

void MessageReader::ReadValue(const Node& node, Message& message, const FieldDescriptor& field,
                              const std::string& path) {
  const auto [earlier, is_new] = locations_.try_emplace(path, At(node.line));
  if (field.message_type() != nullptr) {
    const Reflection& reflection = *message.GetReflection();
    Message& inner = field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                         : *reflection.MutableMessage(&message, &field);
    return ReadFields(node, inner, path);
  }
  if (!is_new && !field.is_repeated()) {
    return Report(
        node.line, path,
        absl::StrCat("is already set at ", earlier->second.file, ":", earlier->second.line));
  }
  if (node.kind != Node::Kind::kScalar) return Report(node.line, path, "needs a single value");
  if (const std::string wanted = StoreScalar(node.text, message, field); !wanted.empty()) {
    Report(node.line, path, absl::StrCat(Quoted(node.text), " is not ", wanted));
  }
}

const Location* MessageReader::Locate(std::string path) const {
  for (;;) {
    if (const auto found = locations_.find(path); found != locations_.end()) return &found->second;
    if (path.empty()) return nullptr;
    const size_t last_step = path.find_last_of(".[");
    path.resize(last_step == std::string::npos ? 0 : last_step);
  }
}

const Location* MessageReader::LocateEmpty(const std::string& path) const {
  const auto found = empties_.find(path);
  return found != empties_.end() ? &found->second : nullptr;
}

absl::Status LoadMessage(const std::filesystem::path& path, Message& message,
                         OnlyComments only_comments) {
  FileProblems problems;
  if (const Node::Ptr root = LoadDocument(path, problems, only_comments)) {
    MessageReader(problems).Read(*root, {path.string()}, message);
  }
  return problems.ToStatus();
}

absl::Status ParseMessage(const std::string& text, Message& message) {
  FileProblems problems;
  if (const Node::Ptr root = ParseDocument(text, "text", problems)) {
    MessageReader(problems).Read(*root, {"text"}, message);
  }
  return problems.ToStatus();
}

}  // namespace hindsight
