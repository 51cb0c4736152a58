#include "gpu/vendor_library.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/text.hpp"
#include "core/toolkit.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using File = std::optional<fs::path>;

/// Empty also if there are several, as under /usr, where the system's own choice is the best guess.
File only_library_in(const fs::path& root, std::string_view name) {
  try {
    return root.empty() ? std::nullopt : find_vendor_library(root, name);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<std::string> sonames_of(std::string_view name, int major) {
  std::vector sonames{fmt::format("lib{}.so.{}", name, major)};
  if (!only_library_in(GPUQUAL_BUILD_TOOLKIT, name)) sonames.push_back(fmt::format("lib{}.so.{}", name, major + 1));
  return sonames;
}

/// In the first folder that has any of them.
File find_on(const char* path_variable, const std::vector<std::string>& names) {
  for (const fs::path folder : split(environment(path_variable), ':')) {
    for (const auto& name : names) {
      std::error_code unreadable;
      if (!folder.empty() && fs::exists(folder / name, unreadable)) return folder / name;
    }
  }
  return std::nullopt;
}

/// Some environment modules set nothing but the PATH.
fs::path toolkit_of_nvcc() {
  std::error_code unreadable;
  return fs::canonical(find_on("PATH", {"nvcc"}).value_or(""), unreadable).parent_path().parent_path();
}

/// The toolkit of an old module, or Debian 12's CUDA 11, must not hide the system's newer one.
File unless_older(const File& file, int major) {
  if (!file) return file;
  const auto parts = split(file->filename().native(), '.');  // as in libcufft.so.11.0.0.21
  const auto found = parts.size() > 2 ? parse_unsigned(parts[2]) : std::nullopt;
  return found && std::cmp_less(*found, major) ? std::nullopt : file;
}

/// These go before the system's, which may belong to any toolkit that was ever installed.
File from_chosen_toolkit(std::string_view name, int major = 0) {
  if (auto file = only_library_in(GPUQUAL_BUILD_TOOLKIT, name)) return file;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) {
    if (auto file = unless_older(only_library_in(environment(variable), name), major)) return file;
  }
  return unless_older(only_library_in(toolkit_of_nvcc(), name), major);
}

File from_last_resort(std::string_view name) {
  const auto file = only_library_in(environment(toolkit_variable), name);
  return file ? file : only_library_in("/usr/local/cuda", name);
}

SharedLibrary find_and_load(std::string_view name, int major) {
  auto file = library_from_toolkit(name);
  if (!file) file = find_on("LD_LIBRARY_PATH", sonames_of(name, major));
  auto library = file ? SharedLibrary(*file) : load_default_library(name, major);
  // cuFFT may open the NVRTC beside it, which has no run path and opens this one by its bare name.
  if (const auto builtins = only_library_in(library.folder(), "nvrtc-builtins")) {
    dlopen(builtins->c_str(), RTLD_NOW | RTLD_LOCAL);
  }
  return library;
}

/// A library that is loaded satisfies a later need for its soname, wherever it lies. If this fails, the library that
/// needs it gives the better message.
void preload(std::string_view name) {
  auto file = library_from_toolkit(name);
  if (!file) file = from_chosen_toolkit(name);
  if (!file) file = from_last_resort(name);
  if (file) dlopen(file->c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

SharedLibrary load_default_library(std::string_view name, int major) {
  if (const auto file = from_chosen_toolkit(name, major)) return SharedLibrary(*file);
  std::vector<std::string> reasons;
  for (const auto& soname : sonames_of(name, major)) {
    try {
      return SharedLibrary(soname);
    } catch (const Error& error) {
      reasons.emplace_back(error.what());
    }
  }
  if (const auto file = from_last_resort(name)) return SharedLibrary(*file);
  throw Error(fmt::format("{}. Load a CUDA module, set CUDA_HOME, or put its folder in LD_LIBRARY_PATH.",
                          fmt::join(reasons, "; ")));
}

SharedLibrary load_library_under_test(std::string_view name, int major, std::initializer_list<std::string_view> needs) {
  // The loader goes first: what it finds through the library's own run path is what the vendor shipped with it.
  try {
    return find_and_load(name, major);
  } catch (const Error&) {
    if (needs.size() == 0) throw;
  }
  for (const auto needed : needs) preload(needed);
  return find_and_load(name, major);
}

}  // namespace gpuqual
