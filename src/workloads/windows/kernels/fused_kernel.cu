#include <climits>

#include "gpu/cuda/launch.cuh"
#include "workloads/common/kernels/warp.cuh"
#include "workloads/windows/kernels/launchers.hpp"
#include "workloads/windows/kernels/peak.hpp"
#include "workloads/windows/kernels/register_fft.cuh"
#include "workloads/windows/kernels/view.cuh"

// A group of N / 2 lanes correlates a pair of N x N windows, with N complex numbers in the registers of each lane.
//
// Lane t loads columns t and mirror(t) as the real and imaginary parts of one line, transforms it, and separates the
// two half spectra. A transpose through shared memory then gives lane k the row of frequency k, which it transforms.
// Rows 0 and N / 2 are real, so they are packed into one complex row, which the group's leader separates in the same
// way. The first window's spectrum A is saved in shared memory while the second's, B, is computed. The correlation is
// real, so the inverse transform of conj(A) B equals the forward transform of A conj(B). The inverse therefore takes
// the same steps in reverse order.
namespace gpuqual::windows {
namespace {

template <int N>
struct Shared {
  static constexpr int group_size = N / 2;
  float2 saved[N][warp_size];  ///< One line for each lane. It holds the first spectrum, and later the plane.
  float2 transpose[warp_size][group_size + 1];  ///< The extra column avoids bank conflicts.
};

/// The properties of a window that are needed besides its spectrum.
struct WindowStats {
  float mean = 0;  ///< The plane is computed without the mean, which keeps a faint peak accurate.
  bool blank = false;
};

template <int N>
struct LaneGroup {
  static constexpr int size = N / 2;
  Shared<N>& shared;
  int rank = lane() % size;
  int leader = lane() - rank;
  int partner = mirror<N>(rank);  ///< The second column that this lane loads.

  template <template <class> class Operation, class T>
  __device__ T reduce(T value) const {
    return team_reduce<size, Operation>(value);
  }

  __device__ __forceinline__ Line<N> load(const WindowView& view, Pixel pixel) const {
    Line<N> line;
    with_pixel_type(pixel, [&]<class Stored>(Stored) {
#pragma unroll
      for (int row = 0; row < N; ++row) {
        line.at[row] = {static_cast<float>(view.nearest<Stored>(row, rank)),
                        static_cast<float>(view.nearest<Stored>(row, partner))};
      }
    });
    if (view.has_zeros()) {
#pragma unroll
      for (int row = 0; row < N; ++row) {
        if (!view.in_image(row, rank)) line.at[row].x = 0;
        if (!view.in_image(row, partner)) line.at[row].y = 0;
      }
    }
    return line;
  }

  /// Preprocesses the window as the layout asks, up to a constant offset. The offset that was subtracted is returned as
  /// the mean. If the layout removes the mean, the offset does not matter.
  __device__ __forceinline__ WindowStats preprocess(Line<N>& line, const Layout& layout) const {
    const float first = __shfl_sync(all_lanes, line.at[0].x, leader);
    const float level = mean_of<4>(line);
    bool varies = !isfinite(first);
#pragma unroll
    for (auto& pair : line.at) {
      varies |= (pair.x != first) | (pair.y != first);
      pair = {pair.x - level, pair.y - level};
    }
    const bool blank = reduce<cooperative_groups::bit_or>(unsigned{varies}) == 0;
    if (layout.taper == nullptr) return {level, blank};
    taper(line, layout.remove_mean ? -mean_of<N>(line) : level, static_cast<const float*>(layout.taper));
    return {0, blank};
  }

  /// The mean of `Rows` evenly spaced rows of the window.
  template <int Rows>
  __device__ __forceinline__ float mean_of(const Line<N>& line) const {
    float2 sum{};
#pragma unroll
    for (int row = 0; row < N; row += N / Rows) sum = {sum.x + line.at[row].x, sum.y + line.at[row].y};
    return reduce<cooperative_groups::plus>(sum.x + sum.y) / (Rows * N);
  }

  __device__ __forceinline__ void taper(Line<N>& line, float offset, const float* table) const {
    const float2 column_weights{__ldg(table + N + rank), __ldg(table + N + partner)};
#pragma unroll
    for (int row = 0; row < N; ++row) {
      const float row_weight = __ldg(table + row);
      line.at[row] = {(line.at[row].x + offset) * column_weights.x * row_weight,
                      (line.at[row].y + offset) * column_weights.y * row_weight};
    }
  }

  /// Transposes within the group: element i of lane j is swapped with element j of lane i, and likewise their mirrors.
  __device__ __forceinline__ void transpose(Line<N>& line) const {
#pragma unroll
    for (const bool mirrored : {false, true}) {
#pragma unroll
      for (int i = 0; i < size; ++i) shared.transpose[leader + i][rank] = line.at[mirrored ? mirror<N>(i) : i];
      __syncwarp();
#pragma unroll
      for (int i = 0; i < size; ++i) line.at[mirrored ? mirror<N>(i) : i] = shared.transpose[lane()][i];
      __syncwarp();
    }
  }

  __device__ __forceinline__ void save(const Line<N>& line) const {
#pragma unroll
    for (int i = 0; i < N; ++i) shared.saved[i][lane()] = line.at[i];
  }

  /// Replaces the spectrum B in `line` with 4 A conj(B), and zeroes frequency 0. The factor arises because `separate`
  /// doubles both spectra, except for the leader's four real values.
  __device__ __forceinline__ void multiply(Line<N>& line) const {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const float2 a = shared.saved[i][lane()];
      const float2 b = line.at[i];
      line.at[i] = {a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y};
      if (i % size == 0 && rank == 0) line.at[i] = {i == 0 ? 0 : 4 * a.x * b.x, 4 * a.y * b.y};
    }
  }

  /// Returns the index of the saved plane's first maximum in the centred plane, or -1 if any value is not finite.
  __device__ int find_peak() const {
    float own = -INFINITY;
    int place = 0;
    float zero = 0;
    const auto consider = [&](float value, int centred) {
      if (value > own) place = centred;
      own = fmaxf(own, value);
      zero = fmaf(value, 0, zero);
    };
#pragma unroll 8
    for (int row = 0; row < N; ++row) {
      const float2 pair = shared.saved[row ^ size][lane()];
      consider(pair.y, row * N + partner - size);
      consider(pair.x, row * N + rank + size);
    }
    if (own != reduce<cooperative_groups::greater>(own)) place = INT_MAX;
    return reduce<cooperative_groups::less>(zero == 0 ? place : -1);
  }

  __device__ Vector vector_at(int place, WindowStats first, WindowStats second) const {
    if (first.blank || second.blank) return no_vector(Status::blank);
    if (place < 0) return no_vector(Status::not_finite);
    auto peak = peak_at<float>(place, {N, N}, [&](int row, int column) {
      const float2 pair = shared.saved[row][leader + min(column, N - column) % size];
      return (column < size ? pair.x : pair.y) / (4 * N * N);
    });
    peak.height += first.mean * second.mean * (N * N);
    return fit(peak, {N, N});
  }
};

enum Pass { first_columns, first_rows, second_columns, second_rows, rows_back, columns_back };

template <int N>
__global__ void __launch_bounds__(warp_size) fused_kernel(const Layout layout, const Pairs pairs) {
  __shared__ Shared<N> shared;
  const LaneGroup<N> group{shared};
  // A group without a window repeats the last one, because the whole warp must take part in shuffles.
  const auto wanted = first_item() / group.size;
  const auto window = min(wanted, pairs.selection.count - 1);
  const bool keeps_mean = !layout.remove_mean || layout.taper != nullptr;
  Line<N> line;
  WindowStats first;
  WindowStats second;
  // The passes share one copy of the FFT's code. Unrolled, they overflow the instruction cache and stall on it.
#pragma unroll 1
  for (int pass = first_columns; pass <= columns_back; ++pass) {
    const bool loads = pass == first_columns || pass == second_columns;
    if (loads) {
      const auto* image = pass == first_columns ? pairs.first_image : pairs.second_image;
      line = group.load({layout, image, pairs.selection, window}, layout.pixel);
      first = second;
      second = group.preprocess(line, layout);
    }
    if (pass == columns_back || (pass == rows_back && group.rank == 0)) combine(line);
    line = transformed(line);
    if (loads || (pass < rows_back && group.rank == 0)) separate(line);
    if (loads || pass == rows_back) group.transpose(line);
    if (pass == first_rows || pass == second_rows) {
      second.mean = keeps_mean ? second.mean + line.at[0].x / (N * N) : 0;  // Valid only in the leader.
    }
    if (pass == second_rows) group.multiply(line);
    if (pass == first_rows || pass == columns_back) group.save(line);
  }
  const int place = group.find_peak();
  __syncwarp();
  if (group.rank == 0 && window == wanted) pairs.vectors[window] = group.vector_at(place, first, second);
}

}  // namespace

cudaError_t correlate_fused(const Layout& layout, const Pairs& pairs, cudaStream_t stream) {
  const auto side = static_cast<unsigned>(layout.window.rows);
  const auto kernel = side == 16 ? fused_kernel<16> : side == 32 ? fused_kernel<32> : fused_kernel<64>;
  return launch(kernel, blocks_covering(pairs.selection.count * (side / 2), warp_size), warp_size, stream, layout,
                pairs);
}

}  // namespace gpuqual::windows
