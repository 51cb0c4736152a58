#include <numbers>

#include "gpu/cuda/launch.cuh"
#include "workloads/common/kernels/warp.cuh"
#include "workloads/ramp/kernels/row_kernels.hpp"

namespace gpuqual::ramp {
namespace {

/// Eight items keep enough loads in flight to saturate memory, and amortise the divisions that locate a row.
constexpr unsigned items_per_lane = 8;
constexpr unsigned tile_columns = warp_size * items_per_lane;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;
};

/// Splits a matrix into tiles that are one row high. One warp processes each tile.
struct Tiles {
  std::uint64_t rows;
  std::uint32_t columns;

  __host__ __device__ unsigned in_row() const { return (columns + tile_columns - 1) / tile_columns; }
  unsigned blocks() const { return blocks_for(rows * in_row() * warp_size); }

  /// Calls `at_tile(row, column)` for each of this warp's tiles. `column` is this lane's first column in the tile.
  __device__ void visit(auto at_tile) const {
    for (auto tile = first_item() / warp_size; tile < rows * in_row(); tile += item_stride() / warp_size) {
      const auto row = tile / in_row();
      at_tile(row, static_cast<unsigned>(tile - row * in_row()) * tile_columns + threadIdx.x % warp_size);
    }
  }

  /// Loads all of a lane's items before it stores any.
  template <class Item>
  __device__ void write(Item* row, unsigned first, auto item_at) const {
    Item items[items_per_lane];
#pragma unroll
    for (unsigned step = 0; step < items_per_lane; ++step) {
      if (first + step * warp_size < columns) items[step] = item_at(first + step * warp_size);
    }
#pragma unroll
    for (unsigned step = 0; step < items_per_lane; ++step) {
      if (first + step * warp_size < columns) row[first + step * warp_size] = items[step];
    }
  }
};

// Adding the smallest taps first preserves accuracy at low frequencies, where the taps nearly cancel.
template <class Real>
__global__ void respond(Chunk chunk, unsigned frequencies, double scale, Real* response) {
  for (auto frequency = first_item(); frequency < frequencies; frequency += item_stride()) {
    double sum = 0;
    for (int tap = static_cast<int>(chunk.width / 2 * 2) - 1; tap > 0; tap -= 2) {
      const auto turn = static_cast<unsigned>(frequency) * static_cast<unsigned>(tap) % chunk.length;
      sum += cospi(2.0 * turn / chunk.length) / (static_cast<double>(tap) * tap);
    }
    response[frequency] = static_cast<Real>(scale * (0.25 - 2 * sum / (std::numbers::pi * std::numbers::pi)));
  }
}

template <class Real>
__global__ void pad(Chunk chunk, Tiles tiles, const Real* rows, Real* padded) {
  tiles.visit([&](std::uint64_t row, unsigned first) {
    const auto plane = row / chunk.padded_rows;
    const auto within = row - plane * chunk.padded_rows;
    const auto start = (plane * chunk.rows + within) * chunk.width;
    const unsigned width = within < chunk.rows ? chunk.width : 0;
    tiles.write(padded + row * chunk.length, first,
                [&](unsigned column) { return column < width ? rows[start + column] : Real{0}; });
  });
}

template <class Real>
__global__ void weight(Tiles tiles, const Real* response, Complex<Real>* spectra) {
  tiles.visit([&](std::uint64_t row, unsigned first) {
    auto* spectrum = spectra + row * tiles.columns;
    tiles.write(spectrum, first, [&](unsigned column) {
      const auto value = spectrum[column];
      return Complex<Real>{value.real * response[column], value.imaginary * response[column]};
    });
  });
}

template <class Real>
__global__ void crop(Chunk chunk, Tiles tiles, const Real* padded, Real* rows) {
  tiles.visit([&](std::uint64_t row, unsigned first) {
    const auto plane = row / chunk.rows;
    const auto* source = padded + (row + plane * (chunk.padded_rows - chunk.rows)) * chunk.length;
    tiles.write(rows + row * chunk.width, first, [&](unsigned column) { return source[column]; });
  });
}

}  // namespace

template <class Real>
cudaError_t compute_response(const Chunk& chunk, double scale, Real* response, cudaStream_t stream) {
  // Small blocks spread the few threads over the whole GPU.
  return launch(respond<Real>, blocks_covering(chunk.frequencies(), warp_size), warp_size, stream, chunk,
                chunk.frequencies(), scale, response);
}

template <class Real>
cudaError_t pad_rows(const Chunk& chunk, const Real* rows, Real* padded, cudaStream_t stream) {
  const Tiles tiles{chunk.all_rows(), chunk.length};
  return launch(pad<Real>, tiles.blocks(), threads_per_block, stream, chunk, tiles, rows, padded);
}

template <class Real>
cudaError_t weight_spectra(const Chunk& chunk, const Real* response, Real* spectra, cudaStream_t stream) {
  const Tiles tiles{chunk.all_rows(), chunk.frequencies()};
  return launch(weight<Real>, tiles.blocks(), threads_per_block, stream, tiles, response,
                reinterpret_cast<Complex<Real>*>(spectra));
}

template <class Real>
cudaError_t crop_rows(const Chunk& chunk, const Real* padded, Real* rows, cudaStream_t stream) {
  const Tiles tiles{chunk.planes * chunk.rows, chunk.width};
  return launch(crop<Real>, tiles.blocks(), threads_per_block, stream, chunk, tiles, padded, rows);
}

template cudaError_t compute_response(const Chunk&, double, float*, cudaStream_t);
template cudaError_t compute_response(const Chunk&, double, double*, cudaStream_t);
template cudaError_t pad_rows(const Chunk&, const float*, float*, cudaStream_t);
template cudaError_t pad_rows(const Chunk&, const double*, double*, cudaStream_t);
template cudaError_t weight_spectra(const Chunk&, const float*, float*, cudaStream_t);
template cudaError_t weight_spectra(const Chunk&, const double*, double*, cudaStream_t);
template cudaError_t crop_rows(const Chunk&, const float*, float*, cudaStream_t);
template cudaError_t crop_rows(const Chunk&, const double*, double*, cudaStream_t);

}  // namespace gpuqual::ramp
