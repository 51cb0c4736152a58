#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// A library that did not come from where the user would expect.
struct UnexpectedLibrary {
  enum class Kind : std::uint8_t {
    not_chosen,   ///< The user chose a toolkit, and this library under test came from elsewhere.
    second_copy,  ///< The chosen copy was loaded, and another library brought in a second one.
    dependency,   ///< This library is a dependency of `used_by`, but comes from another installation.
  };

  Kind kind = Kind::not_chosen;
  const Library* library = nullptr;
  const Library* used_by = nullptr;
};

/// Returns how the user chose the run's toolkit: `toolkit_flag`, `cuda_home`, or `unrecorded` if none was chosen.
LibrarySource chosen_source(const RunResult& run);

/// The result points into `run`.
std::vector<UnexpectedLibrary> unexpected_libraries(const RunResult& run);

/// True if `--toolkit` or CUDA_HOME named a toolkit, but this library came from elsewhere. A library that
/// LD_LIBRARY_PATH put ahead of CUDA_HOME counts as chosen.
bool is_unchosen(const RunResult& run, const std::string& name);

/// True if the run was given `--toolkit`, but no case called a library from that toolkit.
bool toolkit_went_unused(const RunResult& run);

}  // namespace gpuqual
