#include <climits>

#include "workloads/windows/kernels/block.cuh"
#include "workloads/windows/kernels/launchers.hpp"
#include "workloads/windows/kernels/peak.hpp"

namespace gpuqual::windows {
namespace {

template <class Real, int Length>
__global__ void multiply_kernel(const Real* first, Real* second, std::uint64_t packs, Real scale) {
  for (auto index = first_item(); index < packs; index += item_stride()) {
    const auto a = reinterpret_cast<const Pack<Real, Length>*>(first)[index];
    const auto b = reinterpret_cast<const Pack<Real, Length>*>(second)[index];
    Pack<Real, Length> product;
#pragma unroll
    for (int i = 0; i < Length; i += 2) {
      // Scale before multiplying, or the product would overflow long before the plane does.
      const Real real = a.values[i] * scale;
      const Real imaginary = a.values[i + 1] * scale;
      product.values[i] = real * b.values[i] + imaginary * b.values[i + 1];
      product.values[i + 1] = real * b.values[i + 1] - imaginary * b.values[i];
    }
    reinterpret_cast<Pack<Real, Length>*>(second)[index] = product;
  }
}

/// Calls `use(index, value)` for this thread's share of a plane.
template <int Length, class Real>
__device__ void for_each_value(const Real* plane, unsigned area, auto use) {
#pragma unroll 4
  for (unsigned index = threadIdx.x * Length; index < area; index += blockDim.x * Length) {
    const auto pack = *reinterpret_cast<const Pack<Real, Length>*>(plane + index);
#pragma unroll
    for (int i = 0; i < Length; ++i) use(index + i, pack.values[i]);
  }
}

template <class Real, int Length>
__global__ void __launch_bounds__(max_block_threads)
    peak_kernel(const Real* planes, Size window, std::uint64_t count, const Content* first, const Content* second,
                Vector* vectors) {
  const unsigned area = window.rows * window.columns;
  for (std::uint64_t index = blockIdx.x; index < count; index += gridDim.x) {
    const Real* plane = planes + index * area;
    Real own = -INFINITY;
    for_each_value<Length>(plane, area,
                           [&](unsigned, Real value) { own = isfinite(value) ? fmax(own, value) : INFINITY; });
    const Real top = block_reduce<cooperative_groups::greater>(own);
    int place = INT_MAX;
    if (own == top) {
      for_each_value<Length>(plane, area, [&](unsigned at, Real value) {
        if (value == top) place = min(place, centred_place(at / window.columns, at % window.columns, window));
      });
    }
    place = block_reduce<cooperative_groups::less>(place);
    if (threadIdx.x != 0) continue;
    const auto value_at = [&](int row, int column) { return plane[row * window.columns + column]; };
    const auto content = first[index] > second[index] ? first[index] : second[index];
    vectors[index] = content == Content::usable && isfinite(top)
                         ? fit(peak_at<Real>(place, window, value_at), window)
                         : no_vector(content == Content::blank ? Status::blank : Status::not_finite);
  }
}

}  // namespace

template <class Real>
cudaError_t multiply_spectra(const Real* first, Real* second, std::uint64_t count, Real scale, cudaStream_t stream) {
  const bool wide = 2 * count % widest_pack<Real> == 0;
  const auto packs = wide ? 2 * count / widest_pack<Real> : count;
  return launch(wide ? multiply_kernel<Real, widest_pack<Real>> : multiply_kernel<Real, 2>, blocks_for(packs),
                threads_per_block, stream, first, second, packs, scale);
}

template <class Real>
cudaError_t find_peaks(const Real* planes, Size window, std::uint64_t count, const Content* first,
                       const Content* second, Vector* vectors, cudaStream_t stream) {
  const bool wide = window.area() % widest_pack<Real> == 0;
  return launch(wide ? peak_kernel<Real, widest_pack<Real>> : peak_kernel<Real, 1>,
                grid_for<Real>(count, window.area()), stream, planes, window, count, first, second, vectors);
}

template cudaError_t multiply_spectra(const float*, float*, std::uint64_t, float, cudaStream_t);
template cudaError_t multiply_spectra(const double*, double*, std::uint64_t, double, cudaStream_t);
template cudaError_t find_peaks(const float*, Size, std::uint64_t, const Content*, const Content*, Vector*,
                                cudaStream_t);
template cudaError_t find_peaks(const double*, Size, std::uint64_t, const Content*, const Content*, Vector*,
                                cudaStream_t);

}  // namespace gpuqual::windows
