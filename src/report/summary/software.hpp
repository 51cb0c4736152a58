#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/run_pair.hpp"
#include "analysis/libraries.hpp"

// Names the software that a run tested, and the change between two runs, in the terms that users choose it by.
namespace gpuqual {

/// Returns a library's display name, such as "cuFFT" for "cufft".
std::string library_name(std::string_view library);
/// Returns the library's version, or "" if no case of the run could use the library.
std::string version_under_test(const RunResult& run, const char* library);
/// Returns a version with its release, if that is known, such as "12.0.0.61 (CUDA 13.0)".
std::string version_with_release(std::string_view library, const std::string& version);
/// Lists the libraries that a run tested, each as in "cuFFT 12.0.0.61 (CUDA 13.0)".
std::vector<std::string> libraries_of(const RunResult& run);

/// Names a run's libraries by release, as in "CUDA 13.0" or "CUDA 13.0 with the cuFFT of CUDA 12.0". Returns "" if the
/// run tested none.
std::string release_name(const RunResult& run);
/// Returns a text such as "CUDA 13.0 on NVIDIA H200, driver 580.178.04". The run's label comes first if it has one.
std::string run_subject(const RunResult& run);
/// Returns a text such as "NVIDIA H200, driver 580.178.04", or "" if the run had no GPU.
std::string gpu_and_driver(const RunResult& run);

/// The difference between the software of two runs.
struct SoftwareChange {
  explicit SoftwareChange(const RunPair& runs);

  std::string name;                    ///< Such as "CUDA 12.0 -> 13.0 (cuFFT only)", or "no version changed".
  std::vector<std::string> changed;    ///< Each component that differs, with both versions.
  std::vector<std::string> unchanged;  ///< Each component that is the same, with its version.
  /// The names of the libraries that the change cannot have affected, although another library changed.
  std::vector<std::string> not_compared;
  std::vector<std::string> caveats;  ///< Memory limits, and libraries that came from an unexpected place.
  bool is_upgrade = false;           ///< True if the driver or a library has a later version, and none an earlier one.
  bool driver_changed = false;
};

/// Returns a text such as "CUDA 12.0 -> 13.0 on NVIDIA H200, driver 580.178.04". `gpus` may replace the GPU's name.
std::string comparison_subject(const RunPair& runs, const std::string& gpus = "");

/// Says which libraries did not come from where the user would expect. Those named in `except` are left out.
std::vector<std::string> unexpected_library_clauses(const RunResult& run, const std::vector<std::string>& except = {});
/// Names the libraries that a run's chosen toolkit did not supply, in at most one clause.
std::vector<std::string> unchosen_library_clauses(const RunResult& run);
/// Returns a clause such as "under --memory 1GiB", or "with the whole GPU".
std::string memory_clause(const RunSettings& settings);
/// Names the user's own known-issue files, if any, because they can excuse any failure.
std::vector<std::string> own_known_issues(const RunSettings& settings);
/// Names any environment variables that change results or speed, as in "with NVIDIA_TF32_OVERRIDE=1".
std::vector<std::string> variable_clauses(const RunResult& run);

}  // namespace gpuqual
