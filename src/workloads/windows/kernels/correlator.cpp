#include <optional>

#include "gpuqual/cuda.hpp"
#include "workloads/common/kernels/gpu_limits.hpp"
#include "workloads/windows/kernels/cufft_engine.hpp"
#include "workloads/windows/kernels/cutter.hpp"
#include "workloads/windows/kernels/fused_kernel.hpp"

namespace gpuqual::windows {

struct Correlator::State : Cutter {
  explicit State(const Problem& given) : Cutter(given) {
    if (problem.method == Method::cufft || !can_fuse(problem)) cufft.emplace(problem, workspace);
  }

  std::optional<CufftEngine> cufft;
};

Correlator::Correlator(const Problem& problem) : state_(std::make_unique<State>(problem)) {}

Correlator::Correlator(Correlator&& other) noexcept = default;
Correlator& Correlator::operator=(Correlator&& other) noexcept = default;
Correlator::~Correlator() = default;

std::size_t Correlator::workspace_bytes() const {
  const auto& cufft = state_->cufft;
  return state_->workspace.used_bytes() + (cufft ? cufft->work_area_bytes() : 0);
}

void Correlator::correlate(const void* first_image, const void* second_image, const Selection& selection,
                           Vector* vectors, CUstream_st* stream) {
  if (selection.count == 0) return;
  state_->require_selection(selection);
  state_->require_image(first_image, "first image");
  state_->require_image(second_image, "second image");
  require_aligned_array(vectors, alignof(Vector), "vectors");
  auto& cufft = state_->cufft;
  for_each_piece(selection.count, cufft ? cufft->chunk_windows() : most_fused_windows,
                 [&](std::uint64_t first, std::uint64_t count) {
                   const Pairs pairs{.first_image = first_image,
                                     .second_image = second_image,
                                     .selection = {count, selection.first + first, selection.origins},
                                     .vectors = vectors + first};
                   if (cufft) {
                     cufft->correlate(state_->layout, pairs, stream);
                   } else {
                     check(correlate_fused(state_->layout, pairs, stream), "correlating windows");
                   }
                 });
}

}  // namespace gpuqual::windows
