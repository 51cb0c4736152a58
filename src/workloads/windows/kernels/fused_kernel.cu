#include <climits>

#include "gpu/cuda/launch.cuh"
#include "workloads/common/kernels/warp.cuh"
#include "workloads/windows/kernels/launchers.hpp"
#include "workloads/windows/kernels/peak.hpp"
#include "workloads/windows/kernels/register_fft.cuh"
#include "workloads/windows/kernels/view.cuh"

// A team of N / 2 lanes correlates a pair of N x N windows, with N complex numbers in the registers of each lane.
//
// Lane t loads column t and its mirror as one complex line, transforms it, and separates the two half spectra. An
// exchange then gives lane k the row of frequency k, which it transforms. The rows 0 and N / 2 are real, so they travel
// as one complex row, which the team's leader separates in the same way. The first window's spectrum waits in shared
// memory for the second's. The forward transform of A conj(B) equals the inverse of conj(A) B, as that is real, so the
// way back is the same steps in reverse.
namespace gpuqual::windows {
namespace {

template <int N>
struct Shared {
  static constexpr int team = N / 2;
  float2 kept[N][warp_size];             ///< A line of each lane: the first spectrum, and in the end the plane.
  float2 exchange[warp_size][team + 1];  ///< The extra column avoids bank conflicts.
};

/// What is known of a window besides its spectrum.
struct Summary {
  float mean = 0;  ///< The plane is computed without it, which keeps the digits of a faint peak.
  bool blank = false;
};

template <int N>
struct Team {
  static constexpr int size = N / 2;
  Shared<N>& shared;
  int member = lane() % size;
  int leader = lane() - member;
  int partner = mirror<N>(member);  ///< The other column of this member.

  template <template <class> class Operation, class T>
  __device__ T reduce(T value) const {
    return team_reduce<size, Operation>(value);
  }

  __device__ __forceinline__ Line<N> load(const View& view, Pixel pixel) const {
    Line<N> line;
    with_pixel_type(pixel, [&]<class Stored>(Stored) {
#pragma unroll
      for (int row = 0; row < N; ++row) {
        line.at[row] = {static_cast<float>(view.nearest<Stored>(row, member)),
                        static_cast<float>(view.nearest<Stored>(row, partner))};
      }
    });
    if (view.has_zeros()) {
#pragma unroll
      for (int row = 0; row < N; ++row) {
        if (!view.in_image(row, member)) line.at[row].x = 0;
        if (!view.in_image(row, partner)) line.at[row].y = 0;
      }
    }
    return line;
  }

  /// Leaves the window that the layout asks for, less a constant: the mean of the summary, or any if that is removed.
  __device__ __forceinline__ Summary prepare(Line<N>& line, const Layout& layout) const {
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

  /// Of so many evenly spaced rows.
  template <int Rows>
  __device__ __forceinline__ float mean_of(const Line<N>& line) const {
    float2 sum{};
#pragma unroll
    for (int row = 0; row < N; row += N / Rows) sum = {sum.x + line.at[row].x, sum.y + line.at[row].y};
    return reduce<cooperative_groups::plus>(sum.x + sum.y) / (Rows * N);
  }

  __device__ __forceinline__ void taper(Line<N>& line, float lift, const float* table) const {
    const float2 of_columns{__ldg(table + N + member), __ldg(table + N + partner)};
#pragma unroll
    for (int row = 0; row < N; ++row) {
      const float of_row = __ldg(table + row);
      line.at[row] = {(line.at[row].x + lift) * of_columns.x * of_row, (line.at[row].y + lift) * of_columns.y * of_row};
    }
  }

  /// Element i of member j changes places with element j of member i, and so do their mirrors.
  __device__ __forceinline__ void exchange(Line<N>& line) const {
#pragma unroll
    for (const bool mirrored : {false, true}) {
#pragma unroll
      for (int i = 0; i < size; ++i) shared.exchange[leader + i][member] = line.at[mirrored ? mirror<N>(i) : i];
      __syncwarp();
#pragma unroll
      for (int i = 0; i < size; ++i) line.at[mirrored ? mirror<N>(i) : i] = shared.exchange[lane()][i];
      __syncwarp();
    }
  }

  __device__ __forceinline__ void keep(const Line<N>& line) const {
#pragma unroll
    for (int i = 0; i < N; ++i) shared.kept[i][lane()] = line.at[i];
  }

  /// Leaves four times A conj(B), without its mean. The spectra are doubled, except for the leader's four real values.
  __device__ __forceinline__ void multiply(Line<N>& line) const {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const float2 a = shared.kept[i][lane()];
      const float2 b = line.at[i];
      line.at[i] = {a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y};
      if (i % size == 0 && member == 0) line.at[i] = {i == 0 ? 0 : 4 * a.x * b.x, 4 * a.y * b.y};
    }
  }

  /// The centred place of the kept plane's first maximum, or -1 if any value is not finite.
  __device__ int find_top() const {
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
      const float2 pair = shared.kept[row ^ size][lane()];
      consider(pair.y, row * N + partner - size);
      consider(pair.x, row * N + member + size);
    }
    if (own != reduce<cooperative_groups::greater>(own)) place = INT_MAX;
    return reduce<cooperative_groups::less>(zero == 0 ? place : -1);
  }

  __device__ Vector vector_at(int place, Summary first, Summary second) const {
    if (first.blank || second.blank) return no_vector(Status::blank);
    if (place < 0) return no_vector(Status::not_finite);
    auto peak = peak_at<float>(place, {N, N}, [&](int row, int column) {
      const float2 pair = shared.kept[row][leader + min(column, N - column) % size];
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
  const Team<N> team{shared};
  // A team without a window repeats the last one, as the whole warp must take part in shuffles.
  const auto wanted = first_item() / team.size;
  const auto window = min(wanted, pairs.selection.count - 1);
  const bool keeps_mean = !layout.remove_mean || layout.taper != nullptr;
  Line<N> line;
  Summary first;
  Summary second;
  // The passes share one copy of the transform. Written out, they outgrow the instruction cache and wait for it.
#pragma unroll 1
  for (int pass = first_columns; pass <= columns_back; ++pass) {
    const bool loads = pass == first_columns || pass == second_columns;
    if (loads) {
      const auto* image = pass == first_columns ? pairs.first_image : pairs.second_image;
      line = team.load({layout, image, pairs.selection, window}, layout.pixel);
      first = second;
      second = team.prepare(line, layout);
    }
    if (pass == columns_back || (pass == rows_back && team.member == 0)) combine(line);
    line = transformed(line);
    if (loads || (pass < rows_back && team.member == 0)) separate(line);
    if (loads || pass == rows_back) team.exchange(line);
    if (pass == first_rows || pass == second_rows) {
      second.mean = keeps_mean ? second.mean + line.at[0].x / (N * N) : 0;  // true in the leader
    }
    if (pass == second_rows) team.multiply(line);
    if (pass == first_rows || pass == columns_back) team.keep(line);
  }
  const int place = team.find_top();
  __syncwarp();
  if (team.member == 0 && window == wanted) pairs.vectors[window] = team.vector_at(place, first, second);
}

}  // namespace

cudaError_t correlate_fused(const Layout& layout, const Pairs& pairs, cudaStream_t stream) {
  const auto side = static_cast<unsigned>(layout.window.rows);
  const auto kernel = side == 16 ? fused_kernel<16> : side == 32 ? fused_kernel<32> : fused_kernel<64>;
  return launch(kernel, blocks_covering(pairs.selection.count * (side / 2), warp_size), warp_size, stream, layout,
                pairs);
}

}  // namespace gpuqual::windows
