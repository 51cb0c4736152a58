#include "workloads/windows/kernels/cufft_engine.hpp"

#include <algorithm>

#include "gpuqual/cuda.hpp"
#include "workloads/common/kernels/pieces.hpp"
#include "workloads/windows/kernels/host/problem.hpp"

namespace gpuqual::windows {
namespace {

std::uint64_t frequencies_of(Size window) { return Size{window.rows, window.columns / 2 + 1}.area(); }

std::size_t plane_bytes(const Problem& problem) { return problem.window.area() * bytes_of(problem.precision); }

std::size_t spectrum_bytes(const Problem& problem) {
  return frequencies_of(problem.window) * 2 * bytes_of(problem.precision);
}

std::uint64_t windows_per_chunk(const Problem& problem) {
  const auto window_bytes = plane_bytes(problem) + 2 * (spectrum_bytes(problem) + sizeof(Content));
  return even_piece(usual_count_of(problem), problem.chunk_bytes / window_bytes);
}

BatchPlan plan_for(const Problem& problem, FftBatch::Kind kind, std::uint64_t count) {
  const auto [rows, columns] = problem.window;
  return {{.kind = kind,
           .precision = problem.precision,
           .shape = {static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(columns)},
           .count = count},
          BatchPlan::WorkArea::own};
}

}  // namespace

CufftEngine::CufftEngine(const Problem& problem, Workspace& workspace)
    : precision_(problem.precision),
      chunk_windows_(windows_per_chunk(problem)),
      planes_(workspace.take<std::byte>(chunk_windows_ * plane_bytes(problem))),
      forward_(plan_for(problem, FftBatch::Kind::r2c, chunk_windows_)),
      inverse_(plan_for(problem, FftBatch::Kind::c2r, chunk_windows_)) {
  for (auto* image : {&first_, &second_}) {
    image->spectra = workspace.take<std::byte>(chunk_windows_ * spectrum_bytes(problem));
    image->contents = workspace.take<Content>(chunk_windows_);
  }
}

template <class Real>
void CufftEngine::run(const Layout& layout, const Pairs& pairs, cudaStream_t stream) {
  auto* planes = static_cast<Real*>(planes_);
  const auto count = pairs.selection.count;
  if (count < chunk_windows_) {
    // The plans also transform the unused planes, without scaling, so their values would overflow after a few calls.
    const auto area = layout.window.area();
    check(cudaMemsetAsync(planes + count * area, 0, (chunk_windows_ - count) * area * sizeof(Real), stream),
          "clearing the spare planes");
  }
  for (const auto& [image, transformed] :
       {std::pair{pairs.first_image, first_}, std::pair{pairs.second_image, second_}}) {
    check(extract_windows(layout, image, pairs.selection, planes, transformed.contents, stream), "extracting windows");
    forward_.execute(planes, transformed.spectra, stream);
  }
  check(multiply_spectra(static_cast<const Real*>(first_.spectra), static_cast<Real*>(second_.spectra),
                         count * frequencies_of(layout.window), 1 / static_cast<Real>(layout.window.area()), stream),
        "multiplying spectra");
  inverse_.execute(second_.spectra, planes, stream);
  check(find_peaks(planes, layout.window, count, first_.contents, second_.contents, pairs.vectors, stream),
        "finding peaks");
}

void CufftEngine::correlate(const Layout& layout, const Pairs& pairs, cudaStream_t stream) {
  with_element_type<float, double>(precision_, [&]<class Real>() { run<Real>(layout, pairs, stream); });
}

}  // namespace gpuqual::windows
