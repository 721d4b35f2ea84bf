#include "client_sdk/src/core/valid_text.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <string>

#include "absl/strings/escaping.h"

namespace hindsight::sdk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

bool IsUtf8(const std::string& text) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t place = 0; place < text.size();) {
    UChar32 character = 0;
    U8_NEXT(bytes, place, text.size(), character);
    if (character < 0) return false;
  }
  return true;
}

// By reflection, so that no new field can be overlooked.
bool IsAllUtf8(const Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  std::string scratch;
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* const field = type.field(index);
    const bool is_text = field->type() == FieldDescriptor::TYPE_STRING;
    if (!is_text && field->type() != FieldDescriptor::TYPE_MESSAGE) continue;
    if (field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        const bool is_valid =
            is_text ? IsUtf8(reflection.GetRepeatedStringReference(message, field, i, &scratch))
                    : IsAllUtf8(reflection.GetRepeatedMessage(message, field, i));
        if (!is_valid) return false;
      }
    } else if (reflection.HasField(message, field)) {
      const bool is_valid = is_text
                                ? IsUtf8(reflection.GetStringReference(message, field, &scratch))
                                : IsAllUtf8(reflection.GetMessage(message, field));
      if (!is_valid) return false;
    }
  }
  return true;
}

// Only its kind has text, so the fields of all the other kinds need not be asked about.
bool IsCommandUtf8(const v1::Command& command) {
  const FieldDescriptor* const kind =
      v1::Command::descriptor()->FindFieldByNumber(command.kind_case());
  return kind == nullptr || IsAllUtf8(v1::Command::GetReflection()->GetMessage(command, kind));
}

std::string AsUtf8(const std::string& text) { return IsUtf8(text) ? text : absl::CHexEscape(text); }

void MakeAllUtf8(Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool is_text = field->type() == FieldDescriptor::TYPE_STRING;
    if (!is_text && field->type() != FieldDescriptor::TYPE_MESSAGE) continue;
    if (!field->is_repeated() && is_text) {
      reflection.SetString(&message, field, AsUtf8(reflection.GetString(message, field)));
    } else if (!field->is_repeated()) {
      MakeAllUtf8(*reflection.MutableMessage(&message, field));
    }
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      if (is_text) {
        reflection.SetRepeatedString(&message, field, i,
                                     AsUtf8(reflection.GetRepeatedString(message, field, i)));
      } else {
        MakeAllUtf8(*reflection.MutableRepeatedMessage(&message, field, i));
      }
    }
  }
}

}  // namespace

// Poses are most of a frame, and have no text.
bool HasInvalidText(const v1::Frame& frame) {
  return !std::all_of(frame.spawns().begin(), frame.spawns().end(), IsAllUtf8) ||
         !std::all_of(frame.commands().begin(), frame.commands().end(), IsCommandUtf8);
}

void EscapeInvalidText(v1::Frame& frame) { MakeAllUtf8(frame); }

}  // namespace hindsight::sdk
