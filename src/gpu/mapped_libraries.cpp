#include "gpu/mapped_libraries.hpp"

#include <fmt/ranges.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "gpu/vendor_library.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 10> recorded_names{"cuda",     "cufft",     "cublas", "cublasLt", "cusolver",
                                                          "cusparse", "nvJitLink", "nvrtc",  "cupti",    "fftw3"};

std::vector<std::string> loaded_files() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

/// Empty if the library does not say.
std::string stated_version(const std::string& name, const SharedLibrary& library) {
  if (name == "fftw3") {
    const auto* text = library.optional<const char*>("fftw_version");
    return text == nullptr ? "" : replace_all(text, "fftw-", "");
  }
  const auto get_property = library.optional<int (*)(int, int*)>((name + "GetProperty").c_str());
  std::array<int, 3> parts{};  // MAJOR_VERSION, MINOR_VERSION and PATCH_LEVEL are 0, 1 and 2
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (get_property == nullptr || get_property(static_cast<int>(part), &parts.at(part)) != 0) return "";
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

/// Only the file's name has the build number, but a file can be renamed: it counts if the library agrees with it.
std::string version_of(const std::string& name, const std::string& file, const fs::path& real_path) {
  const auto stated = stated_version(name, SharedLibrary(file));
  const auto prefix = fmt::format("lib{}.so.", name);
  const auto filename = real_path.filename().string();
  const auto in_name = filename.starts_with(prefix) ? filename.substr(prefix.size()) : "";
  return stated.empty() || in_name.starts_with(stated + ".") ? in_name : stated;
}

Library describe_library(const std::string& name, const std::string& file) {
  std::error_code gone;
  const auto resolved = fs::canonical(file, gone);
  const auto real_path = gone ? fs::path(file) : resolved;
  const auto origin = library_search().identify(name, real_path);
  Library library{.name = name,
                  .version = version_of(name, file, real_path),
                  .path = real_path,
                  .from_toolkit = origin.source == LibrarySource::toolkit_flag};
  if (name == "fftw3") return library;
  library.source = origin.source;
  library.installation = installation_of(origin.path);
  return library;
}

}  // namespace

std::vector<Library> mapped_libraries() {
  static std::map<std::string, Library> known;  // by file, since this is asked after every case
  std::vector<Library> libraries;
  for (const auto& file : loaded_files()) {
    const auto filename = fs::path(file).filename().string();
    if (!filename.starts_with("lib")) continue;
    const auto name = filename.substr(3, filename.find(".so") - 3);
    if (std::ranges::count(recorded_names, name) == 0) continue;
    if (!known.contains(file)) known.emplace(file, describe_library(name, file));
    libraries.push_back(known.at(file));
  }
  std::ranges::stable_sort(libraries, {}, &Library::name);
  return libraries;
}

}  // namespace gpuqual
