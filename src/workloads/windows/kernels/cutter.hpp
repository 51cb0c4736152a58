#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "workloads/common/kernels/workspace.hpp"
#include "workloads/windows/kernels/layout.hpp"

namespace gpuqual::windows {

/// What an Extractor and a Correlator share: a valid problem, made ready on the GPU.
struct Cutter {
  explicit Cutter(const Problem& given);

  /// These throw UsageError for an argument that would make a kernel fault.
  void require_image(const void* image, const std::string& name) const;
  void require_selection(const Selection& selection) const;

  Problem problem;
  Workspace workspace{std::numeric_limits<std::size_t>::max()};
  Layout layout;
};

void require_aligned_array(const void* array, std::size_t alignment, const std::string& name);

}  // namespace gpuqual::windows
