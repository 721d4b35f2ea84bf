// The little of Godot's extension interface that the addon uses, as C++.
#pragma once

#include <gdextension_interface.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hindsight::godot {

// Call it before anything else here.
void UseGodot(GDExtensionInterfaceGetProcAddress get_proc_address);
GDExtensionInterfaceFunctionPtr FindInGodot(const char* name);

// HINDSIGHT_GODOT(PrintError, print_error) is that function of the interface.
#define HINDSIGHT_GODOT(Type, name)                                                           \
  ([] {                                                                                       \
    static const auto function =                                                              \
        reinterpret_cast<GDExtensionInterface##Type>(::hindsight::godot::FindInGodot(#name)); \
    return function;                                                                          \
  }())

class StringName {
 public:
  explicit StringName(const char* text);
  StringName(const StringName&) = delete;
  StringName& operator=(const StringName&) = delete;
  ~StringName();

  GDExtensionStringNamePtr get() { return &opaque_; }

 private:
  void* opaque_ = nullptr;
};

// The arguments of one call from a script. Asking for one that is missing, or is of another type,
// throws std::invalid_argument.
class Arguments {
 public:
  explicit Arguments(std::span<const GDExtensionConstVariantPtr> variants) : variants_(variants) {}

  bool IsNull(size_t index) const;
  bool Bool(size_t index) const;
  int64_t Int(size_t index) const;
  double Float(size_t index) const;
  std::string Text(size_t index) const;
  std::vector<std::string> Texts(size_t index) const;
  // Valid during the call.
  std::span<const float> Floats(size_t index) const;

 private:
  const void* ValueAt(size_t index, GDExtensionVariantType type) const;

  std::span<const GDExtensionConstVariantPtr> variants_;
};

// Each sets a variant that is null.
void ReturnText(const char* text, GDExtensionVariantPtr variant);
void ReturnBytes(std::string_view bytes, GDExtensionVariantPtr variant);

}  // namespace hindsight::godot
