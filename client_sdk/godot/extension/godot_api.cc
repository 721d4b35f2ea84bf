#include "client_sdk/godot/extension/godot_api.h"

#include <array>
#include <cstring>
#include <stdexcept>

namespace hindsight::godot {
namespace {

GDExtensionInterfaceGetProcAddress find_function = nullptr;

// Room for a Variant in any build of Godot. One that holds null or a number needs no destructor.
using NumberVariant = std::array<uint64_t, 5>;

void* ValueOf(GDExtensionConstVariantPtr variant, GDExtensionVariantType type) {
  const auto getter =
      HINDSIGHT_GODOT(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)(type);
  return getter(const_cast<void*>(variant));
}

// For the methods of packed arrays that return a number.
int64_t CallForInt(GDExtensionConstVariantPtr variant, const char* method,
                   std::span<const GDExtensionConstVariantPtr> arguments = {}) {
  NumberVariant result = {};
  GDExtensionCallError error = {};
  HINDSIGHT_GODOT(VariantCall, variant_call)
  (const_cast<void*>(variant), StringName(method).get(), arguments.data(), std::ssize(arguments),
   &result, &error);
  return *static_cast<int64_t*>(ValueOf(&result, GDEXTENSION_VARIANT_TYPE_INT));
}

NumberVariant VariantOf(int64_t value) {
  NumberVariant variant = {};
  HINDSIGHT_GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
  (GDEXTENSION_VARIANT_TYPE_INT)(&variant, &value);
  return variant;
}

std::string ToUtf8(GDExtensionConstStringPtr string) {
  const auto convert = HINDSIGHT_GODOT(StringToUtf8Chars, string_to_utf8_chars);
  std::string text(convert(string, nullptr, 0), '\0');
  convert(string, text.data(), std::ssize(text));
  return text;
}

}  // namespace

void UseGodot(GDExtensionInterfaceGetProcAddress get_proc_address) {
  find_function = get_proc_address;
}

GDExtensionInterfaceFunctionPtr FindInGodot(const char* name) { return find_function(name); }

StringName::StringName(const char* text) {
  HINDSIGHT_GODOT(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(&opaque_, text);
}

StringName::~StringName() {
  HINDSIGHT_GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)
  (GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&opaque_);
}

const void* Arguments::ValueAt(size_t index, GDExtensionVariantType type) const {
  if (index >= variants_.size() ||
      HINDSIGHT_GODOT(VariantGetType, variant_get_type)(variants_[index]) != type) {
    throw std::invalid_argument("argument " + std::to_string(index + 1) +
                                " is missing, or is of the wrong type");
  }
  return ValueOf(variants_[index], type);
}

bool Arguments::IsNull(size_t index) const {
  return index >= variants_.size() || HINDSIGHT_GODOT(VariantGetType, variant_get_type)(
                                          variants_[index]) == GDEXTENSION_VARIANT_TYPE_NIL;
}

bool Arguments::Bool(size_t index) const {
  return *static_cast<const bool*>(ValueAt(index, GDEXTENSION_VARIANT_TYPE_BOOL));
}

int64_t Arguments::Int(size_t index) const {
  return *static_cast<const int64_t*>(ValueAt(index, GDEXTENSION_VARIANT_TYPE_INT));
}

double Arguments::Float(size_t index) const {
  return *static_cast<const double*>(ValueAt(index, GDEXTENSION_VARIANT_TYPE_FLOAT));
}

std::string Arguments::Text(size_t index) const {
  return ToUtf8(ValueAt(index, GDEXTENSION_VARIANT_TYPE_STRING));
}

std::vector<std::string> Arguments::Texts(size_t index) const {
  const void* array = ValueAt(index, GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY);
  const auto item_at = HINDSIGHT_GODOT(PackedStringArrayOperatorIndexConst,
                                       packed_string_array_operator_index_const);
  std::vector<std::string> texts(CallForInt(variants_[index], "size"));
  for (int64_t i = 0; i < std::ssize(texts); ++i) texts[i] = ToUtf8(item_at(array, i));
  return texts;
}

std::span<const float> Arguments::Floats(size_t index) const {
  const void* array = ValueAt(index, GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY);
  const auto size = static_cast<size_t>(CallForInt(variants_[index], "size"));
  if (size == 0) return {};
  return {HINDSIGHT_GODOT(PackedFloat32ArrayOperatorIndexConst,
                          packed_float32_array_operator_index_const)(array, 0),
          size};
}

void ReturnText(const char* text, GDExtensionVariantPtr variant) {
  void* string = nullptr;
  HINDSIGHT_GODOT(StringNewWithUtf8Chars, string_new_with_utf8_chars)(&string, text);
  HINDSIGHT_GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
  (GDEXTENSION_VARIANT_TYPE_STRING)(variant, &string);
  HINDSIGHT_GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)
  (GDEXTENSION_VARIANT_TYPE_STRING)(&string);
}

void ReturnBytes(std::string_view bytes, GDExtensionVariantPtr variant) {
  GDExtensionCallError error = {};
  HINDSIGHT_GODOT(VariantConstruct, variant_construct)
  (GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, variant, nullptr, 0, &error);
  if (bytes.empty()) return;
  const NumberVariant size = VariantOf(std::ssize(bytes));
  const GDExtensionConstVariantPtr arguments[] = {&size};
  if (CallForInt(variant, "resize", arguments) != 0) return;
  void* array = ValueOf(variant, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  std::memcpy(
      HINDSIGHT_GODOT(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)(array, 0),
      bytes.data(), bytes.size());
}

}  // namespace hindsight::godot
