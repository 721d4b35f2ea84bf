// Registers the class HindsightNative with Godot. Each of its methods returns a PackedByteArray of
// output, or else a String that says why it failed.
#include <exception>

#include "client_sdk/godot/extension/native_match.h"

namespace hindsight::godot {
namespace {

constexpr const char* kClassName = "HindsightNative";
constexpr const char* kParentName = "RefCounted";

struct Method {
  const char* name;
  std::string (NativeMatch::*run)(const Arguments&);
};
constexpr Method kMethods[] = {
    {"open", &NativeMatch::Open},
    {"poll_ready", &NativeMatch::PollReady},
    {"add_message", &NativeMatch::AddMessage},
    {"add_pose", &NativeMatch::AddPose},
    {"submit", &NativeMatch::Submit},
    {"poll", &NativeMatch::Poll},
    {"pack_level", &NativeMatch::PackLevel},
};

// No exception may reach Godot, which is built without them.
void CallMethod(void* method, GDExtensionClassInstancePtr instance,
                const GDExtensionConstVariantPtr* variants, GDExtensionInt count,
                GDExtensionVariantPtr result, GDExtensionCallError* error) {
  error->error = GDEXTENSION_CALL_OK;
  try {
    const auto run = static_cast<const Method*>(method)->run;
    const Arguments arguments({variants, static_cast<size_t>(count)});
    ReturnBytes((static_cast<NativeMatch*>(instance)->*run)(arguments), result);
  } catch (const std::exception& failure) {
    ReturnText(failure.what(), result);
  }
}

GDExtensionObjectPtr CreateInstance(void* /*class_data*/, GDExtensionBool /*notify*/) {
  GDExtensionObjectPtr object = HINDSIGHT_GODOT(
      ClassdbConstructObject2, classdb_construct_object2)(StringName(kParentName).get());
  HINDSIGHT_GODOT(ObjectSetInstance, object_set_instance)
  (object, StringName(kClassName).get(), new NativeMatch);
  return object;
}

void FreeInstance(void* /*class_data*/, GDExtensionClassInstancePtr instance) {
  delete static_cast<NativeMatch*>(instance);
}

void Initialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  StringName class_name(kClassName);
  const GDExtensionClassCreationInfo5 info = {
      .is_exposed = 1, .create_instance_func = CreateInstance, .free_instance_func = FreeInstance};
  HINDSIGHT_GODOT(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)
  (library, class_name.get(), StringName(kParentName).get(), &info);
  for (const Method& method : kMethods) {
    StringName name(method.name);
    const GDExtensionClassMethodInfo method_info = {
        .name = name.get(),
        .method_userdata = const_cast<Method*>(&method),
        .call_func = CallMethod,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG};
    HINDSIGHT_GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)
    (library, class_name.get(), &method_info);
  }
}

void Deinitialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  HINDSIGHT_GODOT(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)
  (library, StringName(kClassName).get());
}

}  // namespace

extern "C" GDExtensionBool hindsight_godot_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                                                GDExtensionClassLibraryPtr library,
                                                GDExtensionInitialization* initialization) {
  UseGodot(get_proc_address);
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, library, Initialize, Deinitialize};
  return 1;
}

}  // namespace hindsight::godot
