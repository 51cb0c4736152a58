#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolkit/vendor_libraries.hpp"
#include "util/process.hpp"

namespace gpuqual {

/// Where a library was found, in order of precedence. The user chooses those from `toolkit_flag` to `nvcc_path`.
enum class LibrarySource : std::uint8_t {
  unrecorded,    ///< The record is from a release that did not store it, or the library is not NVIDIA's.
  toolkit_flag,  ///< `--toolkit`
  library_path,  ///< LD_LIBRARY_PATH
  cuda_home,     ///< CUDA_HOME, CUDA_PATH or CUDA_ROOT
  nvcc_path,     ///< The toolkit whose nvcc is on the PATH, as an environment module sets it.
  build,         ///< The toolkit that built gpuqual.
  system,        ///< Any other place where the dynamic loader found it.
};

/// Lists the libraries under test for a message: "libcufft, libcublas or libcusolver".
std::string vendor_libraries_text();

/// The environment variable that tells a worker which directory `--toolkit` named.
inline constexpr const char* toolkit_variable = "GPUQUAL_TOOLKIT";
/// The environment variable that names a directory where the workers of a run can share plans.
inline constexpr const char* cache_variable = "GPUQUAL_CACHE";

/// The sorted paths under `root` that match a shell pattern, which may have several components.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& root, const std::filesystem::path& pattern);
/// The files that match a pattern, from the first of the usual library directories under `root` that has any.
std::vector<std::filesystem::path> library_files(const std::filesystem::path& root, const std::string& pattern);
/// Returns one of the files in `found`, or nothing if it is empty. Throws UsageError, naming `place`, unless they are
/// all the same version of the library.
std::optional<std::filesystem::path> only_version(const std::vector<std::filesystem::path>& found,
                                                  std::string_view place, std::string_view name);

/// Finds `lib<name>.so*` in a CUDA toolkit, a conda environment or pip's `nvidia` directory. Throws UsageError if
/// `root` holds several versions, since a guess could qualify the wrong one.
std::optional<std::filesystem::path> find_vendor_library(const std::filesystem::path& root, std::string_view name);

/// The environment variables that make a new process use the libraries under `root`. Throws UsageError if `root` has no
/// library under test.
Environment toolkit_environment(const std::filesystem::path& root);

}  // namespace gpuqual
