#include "tests/support/schema.h"

#include "absl/strings/str_cat.h"
#include "google/protobuf/text_format.h"

namespace hindsight {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::vector<FieldChain> PathsToValues(const google::protobuf::Descriptor& type) {
  std::vector<FieldChain> paths;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->message_type() == nullptr) {
      paths.push_back({field});
      continue;
    }
    for (FieldChain& path : PathsToValues(*field->message_type())) {
      path.insert(path.begin(), field);
      paths.push_back(std::move(path));
    }
  }
  return paths;
}

void SetValueAt(const FieldChain& path, int number, Message& message) {
  Message* owner = &message;
  for (size_t depth = 0; depth + 1 < path.size(); ++depth) {
    const google::protobuf::Reflection& reflection = *owner->GetReflection();
    owner = path[depth]->is_repeated() ? reflection.AddMessage(owner, path[depth])
                                       : reflection.MutableMessage(owner, path[depth]);
  }
  std::string text = absl::StrCat(number);
  if (path.back()->cpp_type() == FieldDescriptor::CPPTYPE_STRING) text = '"' + text + '"';
  if (!google::protobuf::TextFormat::ParseFieldValueFromString(text, path.back(), owner)) {
    throw std::runtime_error(absl::StrCat("cannot set ", path.back()->full_name()));
  }
}

void ListSetFields(const Message& message, std::set<std::string>& names) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    names.emplace(field->full_name());
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      ListSetFields(reflection.GetMessage(message, field), names);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      ListSetFields(reflection.GetRepeatedMessage(message, field, i), names);
    }
  }
}

}  // namespace hindsight
