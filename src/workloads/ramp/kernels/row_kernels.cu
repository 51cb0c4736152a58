#include <numbers>

#include "gpu/cuda/launch.cuh"
#include "workloads/ramp/kernels/row_kernels.hpp"

namespace gpuqual::ramp {
namespace {

constexpr unsigned lanes = 32;
/// Enough loads in flight to fill the bus, and enough work to hide the divisions that find a row.
constexpr unsigned items_a_lane = 8;
constexpr unsigned tile_columns = lanes * items_a_lane;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;
};

/// A matrix cut into tiles of one row, each for one warp.
struct Tiles {
  std::uint64_t rows;
  std::uint32_t columns;

  __host__ __device__ unsigned in_row() const { return (columns + tile_columns - 1) / tile_columns; }
  unsigned blocks() const { return blocks_for(rows * in_row() * lanes); }

  /// Calls `at_tile` with the row of each of this warp's tiles, and this lane's first column there.
  __device__ void visit(auto at_tile) const {
    for (auto tile = first_item() / lanes; tile < rows * in_row(); tile += item_stride() / lanes) {
      const auto row = tile / in_row();
      at_tile(row, static_cast<unsigned>(tile - row * in_row()) * tile_columns + threadIdx.x % lanes);
    }
  }

  /// Loads all of a lane's items before it stores any.
  template <class Item>
  __device__ void write(Item* row, unsigned first, auto item_at) const {
    Item items[items_a_lane];
#pragma unroll
    for (unsigned step = 0; step < items_a_lane; ++step) {
      if (first + step * lanes < columns) items[step] = item_at(first + step * lanes);
    }
#pragma unroll
    for (unsigned step = 0; step < items_a_lane; ++step) {
      if (first + step * lanes < columns) row[first + step * lanes] = items[step];
    }
  }
};

// The taps are added from the smallest, which keeps the low frequencies accurate, where they nearly cancel.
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
  return launch(respond<Real>, blocks_covering(chunk.frequencies(), lanes), lanes, stream, chunk, chunk.frequencies(),
                scale, response);
}

template <class Real>
cudaError_t pad_rows(const Chunk& chunk, const Real* rows, Real* padded, cudaStream_t stream) {
  const Tiles tiles{chunk.all_rows(), chunk.length};
  return launch(pad<Real>, tiles.blocks(), threads_a_block, stream, chunk, tiles, rows, padded);
}

template <class Real>
cudaError_t weight_spectra(const Chunk& chunk, const Real* response, Real* spectra, cudaStream_t stream) {
  const Tiles tiles{chunk.all_rows(), chunk.frequencies()};
  return launch(weight<Real>, tiles.blocks(), threads_a_block, stream, tiles, response,
                reinterpret_cast<Complex<Real>*>(spectra));
}

template <class Real>
cudaError_t crop_rows(const Chunk& chunk, const Real* padded, Real* rows, cudaStream_t stream) {
  const Tiles tiles{chunk.planes * chunk.rows, chunk.width};
  return launch(crop<Real>, tiles.blocks(), threads_a_block, stream, chunk, tiles, padded, rows);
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
