#include "gpu/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "core/toolkit.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {

SharedLibrary::SharedLibrary(std::string file)
    : file_(std::move(file)), handle_(dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(dlerror());
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) throw Error(fmt::format("{} has no function {}", file_, symbol));
  return address;
}

SharedLibrary load_default_library(std::string_view name, int major) {
  const auto soname = fmt::format("lib{}.so.{}", name, major);
  try {
    return SharedLibrary(soname);
  } catch (const Error& error) {
    for (const auto& root : {std::string(GPUQUAL_BUILD_TOOLKIT), environment("CUDA_HOME")}) {
      const auto file = root.empty() ? std::nullopt : find_vendor_library(root, name);
      if (file) return SharedLibrary(*file);
    }
    throw Error(fmt::format("{}. Put its folder in LD_LIBRARY_PATH, or set CUDA_HOME.", error.what()));
  }
}

SharedLibrary load_library_under_test(std::string_view name, int default_major) {
  const auto root = environment(toolkit_variable);
  const auto file = root.empty() ? std::nullopt : find_vendor_library(root, name);
  return file ? SharedLibrary(*file) : load_default_library(name, default_major);
}

}  // namespace gpuqual
