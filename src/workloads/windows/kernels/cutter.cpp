#include "workloads/windows/kernels/cutter.hpp"

#include <fmt/format.h>

#include <vector>

#include "gpuqual/cuda.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/windows/kernels/host/taper.hpp"

namespace gpuqual::windows {
namespace {

template <class Real>
const void* upload(const std::vector<double>& table, Workspace& workspace) {
  if (table.empty()) return nullptr;
  const std::vector<Real> rounded(table.begin(), table.end());
  auto* copy = workspace.take<Real>(rounded.size());
  check(cudaMemcpy(copy, rounded.data(), rounded.size() * sizeof(Real), cudaMemcpyHostToDevice), "copying the taper");
  // A copy from pageable memory may return before it arrives, and the caller's stream need not wait for it.
  check(cudaStreamSynchronize(nullptr), "copying the taper");
  return copy;
}

}  // namespace

Cutter::Cutter(const Problem& given)
    : problem(validated(given)),
      layout{.pixel = problem.pixel,
             .image = problem.image,
             .pitch_bytes = static_cast<std::uint32_t>(pitch_of(problem)),
             .window = problem.window,
             .step = problem.step,
             .grid = grid_of(problem),
             .outside = problem.outside,
             .remove_mean = problem.remove_mean,
             .taper = with_element_type<float, double>(
                 problem.precision, [&]<class Real>() { return upload<Real>(taper_table(problem), workspace); })} {}

void Cutter::require_image(const void* image, const std::string& name) const {
  require_aligned_array(image, bytes_of(problem.pixel), name);
}

void Cutter::require_selection(const Selection& selection) const {
  if (selection.origins != nullptr) {
    require_aligned_array(selection.origins, alignof(Origin), "origins");
    return;
  }
  const auto windows = layout.grid.area();
  if (selection.first <= windows && selection.count <= windows - selection.first) return;
  throw UsageError(fmt::format("{} windows from number {} were selected, and the grid has {}", selection.count,
                               selection.first, windows));
}

void require_aligned_array(const void* array, std::size_t alignment, const std::string& name) {
  require_array(array, name);
  if (reinterpret_cast<std::uintptr_t>(array) % alignment == 0) return;
  throw UsageError(fmt::format("the pointer to the {} is not a multiple of {} bytes", name, alignment));
}

}  // namespace gpuqual::windows
