#include "toolkit/toolkit.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// The directories in which CUDA's installers, conda and pip put libraries, in order of preference.
constexpr std::array library_directories{".",
                                         "lib64",
                                         "lib",
                                         "targets/*/lib",
                                         "extras/CUPTI/lib64",
                                         "lib/*-linux-gnu",
                                         "*/lib",
                                         "nvidia/*/lib",
                                         "lib/python3*/*-packages/nvidia/*/lib"};

/// True if the names form the usual chain (.so, .so.12, .so.12.0.0.61), in which case the files are one version.
bool one_version(const std::set<fs::path>& files) {
  const auto& longest = files.rbegin()->native();
  return std::ranges::all_of(files,
                             [&](const fs::path& file) { return (longest + ".").starts_with(file.native() + "."); });
}

}  // namespace

std::string vendor_libraries_text() {
  return fmt::format("lib{} or lib{}", fmt::join(vendor_libraries.begin(), vendor_libraries.end() - 1, ", lib"),
                     vendor_libraries.back());
}

std::vector<fs::path> files_in(const fs::path& root, const fs::path& pattern) {
  std::vector<fs::path> found{root};
  for (const auto& part : pattern) {
    if (part == ".") continue;
    std::vector<fs::path> deeper;
    for (const auto& directory : found) {
      std::error_code unreadable;
      for (const auto& entry : fs::directory_iterator(directory, unreadable)) {
        const bool matches = fnmatch(part.c_str(), entry.path().filename().c_str(), 0) == 0;
        if (matches && entry.exists(unreadable)) deeper.push_back(entry.path());
      }
    }
    found = std::move(deeper);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<fs::path> library_files(const fs::path& root, const std::string& pattern) {
  for (const fs::path directory : library_directories) {
    if (auto found = files_in(root, directory / pattern); !found.empty()) return found;
  }
  return {};
}

std::optional<fs::path> only_version(const std::vector<fs::path>& found, std::string_view place,
                                     std::string_view name) {
  if (found.empty()) return std::nullopt;
  std::set<fs::path> files;
  for (const auto& path : found) files.insert(fs::canonical(path));
  if (one_version(files)) return found.back();
  throw UsageError(fmt::format("{} holds more than one lib{}: {} and {}. Name a directory that holds one.", place, name,
                               files.begin()->string(), files.rbegin()->string()));
}

std::optional<fs::path> find_vendor_library(const fs::path& root, std::string_view name) {
  return only_version(library_files(root, fmt::format("lib{}.so*", name)), root.native(), name);
}

Environment toolkit_environment(const fs::path& root) {
  std::error_code unreadable;
  if (!fs::is_directory(root, unreadable))
    throw UsageError(fmt::format("--toolkit {}: no such directory", root.string()));
  const auto absolute = fs::canonical(root);
  if (absolute.native().find_first_of(":;") != std::string::npos) {
    throw UsageError(fmt::format("--toolkit {}: a library path cannot hold ':' or ';'", absolute.string()));
  }
  std::vector<std::string> directories;
  const auto add_directory_of = [&](const char* name) {
    const auto file = find_vendor_library(absolute, name);
    if (file && std::ranges::count(directories, file->parent_path().string()) == 0)
      directories.push_back(file->parent_path());
  };
  std::ranges::for_each(vendor_libraries, add_directory_of);
  if (directories.empty()) {
    throw UsageError(
        fmt::format("--toolkit {}: it holds no {}. Name a CUDA toolkit, a conda environment or pip's nvidia directory.",
                    root.string(), vendor_libraries_text()));
  }
  for (const auto& library : nvidia_libraries) add_directory_of(library.name);
  if (const auto inherited = environment("LD_LIBRARY_PATH"); !inherited.empty()) directories.push_back(inherited);
  return {{toolkit_variable, absolute.string()}, {"LD_LIBRARY_PATH", fmt::format("{}", fmt::join(directories, ":"))}};
}

}  // namespace gpuqual
