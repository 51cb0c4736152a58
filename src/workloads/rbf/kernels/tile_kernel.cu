#include "gpu/cuda/launch.cuh"
#include "workloads/rbf/kernels/launchers.hpp"
#include "workloads/rbf/kernels/reduced_system.cuh"
#include "workloads/rbf/kernels/tile.cuh"

namespace gpuqual::rbf {
namespace {

template <int Value>
struct Constant {
  static constexpr int value = Value;
};

/// Calls `work(Constant<min(count, Most)>())`, unless that is zero or less.
template <int Most, class Work>
__device__ void with_constant(int count, Work work) {
  if (count >= Most) {
    work(Constant<Most>());
  } else if constexpr (Most > 1) {
    with_constant<Most - 1>(count, work);
  }
}

/// A left-looking LDL' factorization of the reduced system, a column of tiles at a time. A tile is assembled in
/// registers when its turn comes, and stored once, as a tile of -L. The right-hand side is the matrix's last row, so
/// the factorization does the forward substitution too.
template <bool OnChip>
class TileSolver {
 public:
  __device__ TileSolver(const Batch& batch, const TileLayout& layout, double* factor)
      : batch_(batch),
        system_(batch.system),
        unknowns_(layout.unknowns),
        tile_rows_(layout.tile_rows),
        warp_(warp()),
        sites_(shared_memory<double>()),
        pivots_(shared_memory<double>() + layout.pivots),
        solution_(shared_memory<double>() + layout.solution),
        exchange_(shared_memory<double>() + layout.exchange),
        factor_(reinterpret_cast<Tile*>(factor)) {}

  __device__ void solve(std::uint64_t point) {
    const int columns = (unknowns_ + tile_size - 1) / tile_size;
    suspect_ = false;
    gather(point);
    for (int column = 0; column < columns; ++column) factor_column(column);
    // Shared memory is so fast that dividing this among the warps would cost more in barriers than it saves.
    for (int column = columns - 1; column >= 0 && (warp_ == 0 || !OnChip); --column) substitute_back(column);
    for (int row = threadIdx.x; row < unknowns_; row += blockDim.x) {
      suspect_ |= !(row < system_.definite() ? pivots_[row] > 0 : pivots_[row] < 0);
    }
    suspect_ = __syncthreads_or(suspect_);
    if (warp_ == 0) write_row(point);
    __syncthreads();
  }

 private:
  /// The number of tiles of a column that a warp processes together. They share the loads of one operand.
  static constexpr int group = OnChip ? 4 : 2;

  __device__ Tile* tile_at(int row, int column) const { return factor_ + (row * (row + 1) / 2 + column) * warp_size; }
  /// The lane's two columns of a vector that is cut into tiles.
  __device__ static double2& pair_of(double* vector, int tile) {
    return reinterpret_cast<double2*>(vector)[4 * tile + tile_pair()];
  }
  __device__ bool in_border(int row) const { return row >= system_.definite() && row < unknowns_; }

  /// The sites are stored field by field, since a warp reads an array of doubles faster than an array of structures.
  __device__ double& field(int index, int row) const { return sites_[index * tile_size * tile_rows_ + row]; }
  __device__ Site site_at(int row) const { return {{field(0, row), field(1, row), field(2, row)}, field(3, row)}; }

  // A row of the border gets the site whose B is -C. The point also fills the rows that pad the last tile.
  __device__ void gather(std::uint64_t point) {
    const auto origin = neighbour_position(batch_, point, 0);
    const auto at = point_site(batch_, point, origin);
    for (int row = threadIdx.x; row < tile_size * tile_rows_; row += blockDim.x) {
      bool coincident = false;
      Site site = node_site(batch_, point, min(row, system_.definite() - 1), origin, coincident);
      if (row >= system_.definite()) site = in_border(row) ? Site{{0, 0, 0}, -system_.diagonal} : at;
      suspect_ |= coincident;
      for (int axis = 0; axis < max_dimensions; ++axis) field(axis, row) = along(site.offset, axis);
      field(3, row) = site.g;
      solution_[row] = row == unknowns_ ? -1 : 0;
    }
    __syncthreads();
  }

  /// B(site)[border], where both are rows of the matrix.
  __device__ double border_value(int border, int site) const {
    return field(system_.terms == 0 ? 3 : border - system_.definite(), site);
  }

  /// Returns an entry that is correct on and below the diagonal. Above the diagonal it is merely finite.
  template <bool OnDiagonal>
  __device__ double entry_at(int row, int column, const Site& row_site, const Site& column_site) {
    auto entry = reduced_entry(system_, row_site, column_site);
    suspect_ |= entry.coincident & (row < system_.definite()) & (!OnDiagonal || column < row);
    if (OnDiagonal && row == column) entry.value += system_.shift;
    return entry.value;
  }

  template <int Count, bool OnDiagonal>
  __device__ void assemble(Tile* tiles, int first_row, int tile_column) {
    const int column = tile_size * tile_column + 2 * tile_pair();
    const Site even = site_at(column);
    const Site odd = site_at(column + 1);
#pragma unroll
    for (int tile = 0; tile < Count; ++tile) {
      const int row = tile_size * (first_row + tile) + tile_row();
      const Site site = site_at(row);
      tiles[tile] = {entry_at<OnDiagonal>(row, column, site, even), entry_at<OnDiagonal>(row, column + 1, site, odd)};
    }
    if (tile_size * (first_row + Count) <= system_.definite()) return;
#pragma unroll
    for (int tile = 0; tile < Count; ++tile) {
      const int row = tile_size * (first_row + tile) + tile_row();
      if (in_border(row)) tiles[tile] = {border_value(row, column), border_value(row, column + 1)};
      if (row != unknowns_) continue;
      if (in_border(column)) tiles[tile].x = border_value(column, row);
      if (in_border(column + 1)) tiles[tile].y = border_value(column + 1, row);
    }
  }

  /// Assembles the tiles from `first_row` down, and subtracts the contributions of the finished columns.
  template <int Count, bool OnDiagonal = false>
  __device__ void accumulate(Tile* tiles, int first_row, int column) {
    assemble<Count, OnDiagonal>(tiles, first_row, column);
    const Tile* rows[Count];
#pragma unroll
    for (int tile = 0; tile < Count; ++tile) rows[tile] = tile_at(first_row + tile, 0) + lane();
    const Tile* diagonal_row = tile_at(column, 0) + lane();
#pragma unroll 4
    for (int inner = 0; inner < column; ++inner) {
      const Tile across = diagonal_row[inner * warp_size];
      const double2 pivots = pair_of(pivots_, inner);
      double even[Count];
      double odd[Count];
#pragma unroll
      for (int tile = 0; tile < Count; ++tile) {
        const Tile left = OnDiagonal ? across : rows[tile][inner * warp_size];
        even[tile] = left.x;
        odd[tile] = left.y;
      }
      add_products(tiles, even, -across.x * pivots.x);
      add_products(tiles, odd, -across.y * pivots.y);
    }
  }

  // Eliminating a column is a product of rank one: the operands are zero on the lanes that hold other columns.
  __device__ void factor_diagonal(int column) {
    Tile tile;
    accumulate<1, true>(&tile, column, column);
    const int live = unknowns_ - tile_size * column;
#pragma unroll
    for (int step = 0; step + 1 < tile_size; ++step) {
      if (step + 1 >= live) break;
      const double entry = entry_like(tile, step);
      const double below = tile_pair() == step / 2 && tile_row() > step ? entry : 0;
      add_product(tile, entry, below * -quick_reciprocal(__shfl_sync(all_lanes, entry, 4 * step + step / 2)));
    }
    const double pivot = entry_like(tile, tile_row());
    const double scale = tile_row() < live ? -quick_reciprocal(pivot) : 0;
    if (tile_pair() == tile_row() / 2) {
      pivots_[tile_size * column + tile_row()] = pivot;
      exchange_[tile_row()] = scale;
    }
    __syncwarp();
    const double2 scales = pair_of(exchange_, 0);
    tile_at(column, column)[lane()] = {tile_row() > 2 * tile_pair() ? tile.x * scales.x : 0,
                                       tile_row() > 2 * tile_pair() + 1 ? tile.y * scales.y : 0};
  }

  // This uses substitution. A product with the inverse of the diagonal tile would be shorter, but unstable.
  template <int Count>
  __device__ void eliminate(Tile* tiles, int first_row, int column) {
    const Tile minus_lower = tile_at(column, column)[lane()];
    const double2 scales = pair_of(exchange_, 0);
#pragma unroll
    for (int step = 0; step + 1 < tile_size; ++step) {
      double entries[Count];
#pragma unroll
      for (int tile = 0; tile < Count; ++tile) entries[tile] = entry_like(tiles[tile], step);
      add_products(tiles, entries, tile_pair() == step / 2 ? entry_like(minus_lower, step) : 0);
    }
#pragma unroll
    for (int tile = 0; tile < Count; ++tile) {
      tile_at(first_row + tile, column)[lane()] = {tiles[tile].x * scales.x, tiles[tile].y * scales.y};
    }
  }

  // While warp 0 factors the diagonal tile, the others accumulate their first group of the tiles below it.
  __device__ void factor_column(int column) {
    Tile tiles[group];
    int row = column + 1 + (warp_ - 1) * group;
    const auto begin = [&](auto count) { accumulate<count.value>(tiles, row, column); };
    const auto end = [&](auto count) { eliminate<count.value>(tiles, row, column); };
    if (warp_ == 0) {
      factor_diagonal(column);
    } else {
      with_constant<group>(tile_rows_ - row, begin);
    }
    __syncthreads();
    if (warp_ != 0) with_constant<group>(tile_rows_ - row, end);
    for (row += warps() * group; row < tile_rows_; row += warps() * group) {
      with_constant<group>(tile_rows_ - row, [&](auto count) {
        begin(count);
        end(count);
      });
    }
    __syncthreads();
  }

  /// Sums what the unknowns below a diagonal tile contribute to that tile's unknowns. Only warp 0 gets the whole sum.
  __device__ double2 sum_from_below(int column, int sharing_warps) {
    Tile sum{0, 0};
#pragma unroll 4
    for (int row = column + 1 + warp_; row < tile_rows_; row += sharing_warps) {
      const Tile tile = tile_at(row, column)[lane()];
      const double unknown = solution_[tile_size * row + tile_row()];
      sum = {fma(tile.x, unknown, sum.x), fma(tile.y, unknown, sum.y)};
    }
    sum = column_sums(sum);
    if (sharing_warps == 1) return sum;
    if (tile_row() == 0) pair_of(exchange_, warp_) = sum;
    __syncthreads();
    return warp_ == 0 ? column_sums(tile_row() < sharing_warps ? pair_of(exchange_, tile_row()) : Tile{0, 0}) : sum;
  }

  // The right-hand side is a row of L, and takes part as the row of an unknown that is fixed at -1.
  __device__ void substitute_back(int column) {
    double2 unknowns = sum_from_below(column, OnChip ? 1 : warps());
    if (warp_ == 0) {
      const int fixed = unknowns_ - tile_size * column;
      if (fixed == 2 * tile_pair()) unknowns.x = -1;
      if (fixed == 2 * tile_pair() + 1) unknowns.y = -1;
#pragma unroll
      for (int step = tile_size - 1; step > 0; --step) {
        const double2 row = tile_at(column, column)[4 * step + tile_pair()];
        const double unknown = __shfl_sync(all_lanes, entry_like(unknowns, step), step / 2);
        unknowns = {fma(row.x, unknown, unknowns.x), fma(row.y, unknown, unknowns.y)};
      }
      if (tile_row() == 0) pair_of(solution_, column) = unknowns;
    }
    OnChip ? __syncwarp() : __syncthreads();
  }

  __device__ void write_row(std::uint64_t point) {
    RowWriter writer{batch_, point};
    for (int row = lane(); row < system_.definite(); row += warp_size) writer.add(row, solution_[row], field(3, row));
    writer.sum_over<warp_size>();
    double y[max_dimensions];
    for (int axis = 0; axis < max_dimensions; ++axis) {
      y[axis] = axis < system_.border() ? solution_[system_.definite() + axis] : 0;
    }
    if (suspect_) writer.mark_untrusted();
    if (lane() == 0) writer.conclude(site_at(unknowns_), y);
  }

  const Batch& batch_;
  const System& system_;
  int unknowns_;
  int tile_rows_;
  int warp_;
  double* sites_;
  double* pivots_;
  double* solution_;
  double* exchange_;  // Holds -1 / pivot for the current column, and later each warp's part of a sum.
  Tile* factor_;
  bool suspect_ = false;
};

template <bool OnChip>
__global__ void tile_kernel(const Batch batch, const TileLayout layout, double* factors) {
  double* factor =
      OnChip ? shared_memory<double>() + layout.factor : factors + std::size_t{blockIdx.x} * layout.factor_doubles;
  TileSolver<OnChip> solver(batch, layout, factor);
  for (std::uint64_t point = blockIdx.x; point < batch.count; point += gridDim.x) solver.solve(point);
}

auto kernel_of(const TilePlan& plan) { return plan.on_chip ? tile_kernel<true> : tile_kernel<false>; }

}  // namespace

cudaError_t prepare_tile_kernel(const System& system, const TilePlan& plan, std::size_t shared_bytes_per_block,
                                int& resident_blocks) {
  const auto status = cudaFuncSetAttribute(kernel_of(plan), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           static_cast<int>(shared_bytes_per_block));
  if (status != cudaSuccess) return status;
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident_blocks, kernel_of(plan), plan.warps * warp_size,
                                                       TileLayout(system, plan.warps).shared_bytes(plan.on_chip));
}

cudaError_t solve_in_tiles(const Batch& batch, const TilePlan& plan, cudaStream_t stream) {
  const TileLayout layout(batch.system, plan.warps);
  const Grid grid{.blocks = static_cast<unsigned>(std::min<std::uint64_t>(plan.blocks, batch.count)),
                  .threads = static_cast<unsigned>(plan.warps * warp_size),
                  .shared_bytes = layout.shared_bytes(plan.on_chip)};
  return launch(kernel_of(plan), grid, stream, batch, layout, plan.factors);
}

}  // namespace gpuqual::rbf
