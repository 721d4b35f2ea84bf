#include "client_sdk/godot/extension/sealed_library.h"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace hindsight::godot {
namespace {

void* OpenBesideExtension(const char* file) {
  Dl_info extension = {};
  dladdr(reinterpret_cast<void*>(&OpenBesideExtension), &extension);
  const auto path = std::filesystem::path(extension.dli_fname).replace_filename(file);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  return handle;
}

}  // namespace

const SealedLibrary& SealedLibrary::Get(bool is_remote) {
  if (is_remote) {
    static const SealedLibrary remote("libhindsight.so");
    return remote;
  }
  static const SealedLibrary embedded("libhindsight_embedded.so");
  return embedded;
}

SealedLibrary::SealedLibrary(const char* file) : handle_(OpenBesideExtension(file)) {}

void* SealedLibrary::Find(const char* name) const {
  void* function = dlsym(handle_, name);
  if (function == nullptr) throw std::runtime_error(dlerror());
  return function;
}

}  // namespace hindsight::godot
