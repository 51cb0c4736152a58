#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolkit/toolkit.hpp"

namespace gpuqual {

/// The first of CUDA_HOME, CUDA_PATH and CUDA_ROOT that is set, or null if none is.
const char* cuda_home_variable(const Environment& variables);

/// The root of the toolkit, conda environment or pip directory that holds a library's file.
std::filesystem::path installation_of(const std::filesystem::path& file);

/// The file that matches `pattern` in the installation of `library`, which may be a link into another one.
std::optional<std::filesystem::path> installed_with(const std::filesystem::path& library, const std::string& pattern);

/// "libcufft.so.12"
std::string soname_of(std::string_view name, int major);

struct LibraryFile {
  std::filesystem::path path;
  LibrarySource source = LibrarySource::system;
};

/// Decides which file each NVIDIA library comes from, in the order of `LibrarySource`. It only reads directories, and
/// leaves the system's own libraries to the dynamic loader.
class LibrarySearch {
 public:
  explicit LibrarySearch(const Environment& variables, const std::filesystem::path& build_toolkit = {});

  /// The library to test, at any version. Where LD_LIBRARY_PATH or the build's toolkit offers several in one
  /// directory, `build_major` chooses among them as the loader would. Throws UsageError instead of passing over a place
  /// that the user chose and that is missing or ambiguous.
  [[nodiscard]] std::optional<LibraryFile> find(std::string_view name, int build_major = 0) const;

  /// Throws the UsageError that CUDA_HOME or the loaded module would cause `find` to throw for cuFFT.
  void require_usable_toolkit() const;

  /// The file for a library that another one needs, such as nvJitLink. A process has one copy of each soname, so it
  /// comes from the installation of the highest-ranking library that uses it, whichever is loaded first. Failing that,
  /// it comes from the installation of `needed_by`, and then from the first place that has it.
  [[nodiscard]] std::optional<std::filesystem::path> find_helper(std::string_view name, int major,
                                                                 const std::filesystem::path& needed_by) const;

  /// The file with that soname in the places of one source.
  [[nodiscard]] std::optional<std::filesystem::path> find_from(LibrarySource source, std::string_view name,
                                                               int major) const;

  /// The place that offers a mapped file, and the path under which it does.
  [[nodiscard]] LibraryFile identify(std::string_view name, const std::filesystem::path& file) const;

 private:
  struct Place {
    LibrarySource source;
    std::filesystem::path path;
    std::string title;  ///< How a message names it.

    [[nodiscard]] std::vector<std::filesystem::path> files(const std::string& pattern) const;
    [[nodiscard]] bool has_library_to_test() const;
    [[nodiscard]] std::optional<std::filesystem::path> choose(std::string_view name, int build_major) const;
  };

  [[nodiscard]] std::optional<LibraryFile> find_in_order(std::string_view name, int build_major) const;
  /// The files that offer the libraries under test which use a helper, highest-ranking first.
  [[nodiscard]] std::vector<LibraryFile> users_of(std::string_view helper) const;

  std::vector<Place> places_;
};

}  // namespace gpuqual
