#include "workloads/windows/kernels/block.cuh"
#include "workloads/windows/kernels/launchers.hpp"
#include "workloads/windows/kernels/view.cuh"

namespace gpuqual::windows {
namespace {

/// The kernel's arguments. A block copies one piece of a window, or all of it if its mean or Content is needed.
template <class Real>
struct Extraction {
  const void* image;
  Selection selection;
  Real* windows;
  Content* contents;
  unsigned pieces;
  unsigned pixels_per_piece;
};

struct Position {
  unsigned pixel;
  int row;
  int column;
};

/// Reads a window in packs of `Length` pixels. `Length` must divide the window's width.
template <class Stored, class Real, int Length>
struct Reader {
  const WindowView& view;
  int columns;

  __device__ Position place_of(unsigned pixel) const {
    return {pixel, static_cast<int>(pixel / columns), static_cast<int>(pixel % columns)};
  }

  template <int Count>
  __device__ Pack<Real, Count> read(int row, int column) const {
    Pack<Real, Count> pack;
#pragma unroll
    for (int i = 0; i < Count; ++i) pack.values[i] = static_cast<Real>(view.nearest<Stored>(row, column + i));
    return pack;
  }

  template <int Count>
  __device__ Pack<Real, Count> with_zeros(Pack<Real, Count> pack, int row, int column) const {
    if (!view.has_zeros()) return pack;
#pragma unroll
    for (int i = 0; i < Count; ++i) pack.values[i] = view.in_image(row, column + i) ? pack.values[i] : 0;
    return pack;
  }

  __device__ Real first_pixel() const { return with_zeros(read<1>(0, 0), 0, 0).values[0]; }

  /// Calls `use(place, pack)` for this thread's share of the pixels [begin, end), with several loads in flight.
  __device__ void for_each_pack(unsigned begin, unsigned end, auto use) const {
    constexpr int in_flight = 4;
    const auto stride = place_of(blockDim.x * Length);
    for (auto next = place_of(begin + threadIdx.x * Length); next.pixel < end;) {
      Position places[in_flight];
      Pack<Real, Length> packs[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        places[i] = next;
        packs[i] = read<Length>(next.row, next.column);
        next = {next.pixel + stride.pixel, next.row + stride.row, next.column + stride.column};
        if (next.column >= columns) next = {next.pixel, next.row + 1, next.column - columns};
      }
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (places[i].pixel < end) use(places[i], with_zeros(packs[i], places[i].row, places[i].column));
      }
    }
  }

  /// The mean of (pixel - `level`). Using a pixel as the level keeps a faint pattern on a bright background accurate.
  __device__ Real mean_above(Real level, unsigned area) const {
    double sum = 0;
    for_each_pack(0, area, [&](Position, const Pack<Real, Length>& pack) {
      Real pack_sum = 0;
      for (const auto value : pack.values) pack_sum += value - level;
      sum += pack_sum;
    });
    return static_cast<Real>(block_reduce<cooperative_groups::plus>(sum) / area);
  }
};

template <class Stored, class Real, int Length, bool Plain>
__global__ void __launch_bounds__(max_block_threads) extract_kernel(const Layout layout, const Extraction<Real> work) {
  const unsigned area = layout.window.rows * layout.window.columns;
  const auto* taper = static_cast<const Real*>(layout.taper);
  for (std::uint64_t job = blockIdx.x; job < work.selection.count * work.pieces; job += gridDim.x) {
    const auto window = job / work.pieces;
    const auto begin = static_cast<unsigned>(job - window * work.pieces) * work.pixels_per_piece;
    const WindowView view(layout, work.image, work.selection, window);
    const Reader<Stored, Real, Length> reader{view, layout.window.columns};
    const Real first = Plain ? 0 : reader.first_pixel();
    const Real mean = !Plain && layout.remove_mean ? reader.mean_above(first, area) : 0;
    Real* const pixels = work.windows + window * area;
    bool varies = false;
    bool finite = true;
    reader.for_each_pack(begin, min(begin + work.pixels_per_piece, area), [&](Position place, Pack<Real, Length> pack) {
#pragma unroll
      for (int i = 0; !Plain && i < Length; ++i) {
        auto& value = pack.values[i];
        varies |= value - first != 0;
        if (layout.remove_mean) value = value - first - mean;
        if (taper != nullptr) value *= __ldg(taper + place.row) * __ldg(taper + layout.window.rows + place.column + i);
        finite &= isfinite(value);
      }
      *reinterpret_cast<Pack<Real, Length>*>(pixels + place.pixel) = pack;
    });
    if (Plain || work.contents == nullptr) continue;
    varies = __syncthreads_or(varies);
    finite = __syncthreads_and(finite);
    const auto content = !varies ? Content::blank : finite ? Content::usable : Content::not_finite;
    if (threadIdx.x == 0) work.contents[window] = content;
    if (content == Content::usable) continue;
    // cuFFT may combine members of a batch in one transform, so a NaN could spread to a neighbouring window.
    for (auto pixel = threadIdx.x; pixel < area; pixel += blockDim.x) pixels[pixel] = 0;
  }
}

template <class Real, int Length>
auto kernel_for(Pixel pixel, bool plain) {
  return with_pixel_type(pixel, [&]<class Stored>(Stored) {
    return plain ? extract_kernel<Stored, Real, Length, true> : extract_kernel<Stored, Real, Length, false>;
  });
}

}  // namespace

template <class Real>
cudaError_t extract_windows(const Layout& layout, const void* image, const Selection& selection, Real* windows,
                            Content* contents, cudaStream_t stream) {
  constexpr unsigned usual_piece = 4096;
  const auto area = static_cast<unsigned>(layout.window.area());
  const bool whole = layout.remove_mean || contents != nullptr;
  const auto piece = whole ? area : std::min(area, usual_piece);
  const Extraction<Real> work{image, selection, windows, contents, blocks_covering(area, piece), piece};
  const bool plain = !whole && layout.taper == nullptr;
  const bool wide = layout.window.columns % widest_pack<Real> == 0 &&
                    reinterpret_cast<std::uintptr_t>(windows) % sizeof(Pack<Real, widest_pack<Real>>) == 0;
  const auto kernel =
      wide ? kernel_for<Real, widest_pack<Real>>(layout.pixel, plain) : kernel_for<Real, 1>(layout.pixel, plain);
  return launch(kernel, grid_for<Real>(selection.count * work.pieces, piece), stream, layout, work);
}

template cudaError_t extract_windows(const Layout&, const void*, const Selection&, float*, Content*, cudaStream_t);
template cudaError_t extract_windows(const Layout&, const void*, const Selection&, double*, Content*, cudaStream_t);

}  // namespace gpuqual::windows
