#include <fmt/format.h>

#include "gpuqual/cuda.hpp"
#include "workloads/windows/kernels/cutter.hpp"
#include "workloads/windows/kernels/extract_kernel.hpp"

namespace gpuqual::windows {

struct Extractor::State : Cutter {
  using Cutter::Cutter;

  template <class Real>
  void extract(const void* image, const Selection& selection, Real* windows, cudaStream_t stream) const {
    if (PrecisionOf<Real>::value != problem.precision) {
      throw UsageError(fmt::format("the windows are {}, but the problem's precision is {}",
                                   name_of(PrecisionOf<Real>::value), name_of(problem.precision)));
    }
    if (selection.count == 0) return;
    require_selection(selection);
    require_image(image, "image");
    require_aligned_array(windows, sizeof(Real), "windows");
    check(extract_windows(layout, image, selection, windows, nullptr, stream), "extracting windows");
  }
};

Extractor::Extractor(const Problem& problem) : state_(std::make_unique<State>(problem)) {}

Extractor::Extractor(Extractor&& other) noexcept = default;
Extractor& Extractor::operator=(Extractor&& other) noexcept = default;
Extractor::~Extractor() = default;

std::size_t Extractor::workspace_bytes() const { return state_->workspace.used_bytes(); }

void Extractor::extract(const void* image, const Selection& selection, float* windows, CUstream_st* stream) const {
  state_->extract(image, selection, windows, stream);
}

void Extractor::extract(const void* image, const Selection& selection, double* windows, CUstream_st* stream) const {
  state_->extract(image, selection, windows, stream);
}

}  // namespace gpuqual::windows
