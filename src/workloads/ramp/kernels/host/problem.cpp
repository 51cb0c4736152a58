#include <fmt/format.h>

#include "util/numeric.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/common/kernels/pieces.hpp"
#include "workloads/ramp/kernels/chunk.hpp"

namespace gpuqual::ramp {
namespace {

constexpr std::uint64_t max_prime_factor = 13;

/// The padded length of a row. It is at least twice the width, so that the circular convolution does not wrap round.
/// For `rows` it is also even, which makes real transforms faster.
std::uint64_t length_of(const Problem& problem) {
  const auto width = problem.shape.back();
  return problem.method == Method::rows ? 2 * next_smooth(width, fast_factor)
                                        : next_smooth(2 * width, problem.greatest_factor);
}

void require_shape(const std::vector<std::uint64_t>& shape) {
  if (shape.size() < 2 || shape.size() > 3) {
    throw UsageError(
        fmt::format("the shape needs rows and a width (ROWSxWIDTH or PROJECTIONSxROWSxWIDTH), so 2 or 3 sizes, not {}",
                    shape.size()));
  }
  require_sizes(shape);
  if (shape.back() > max_width) {
    throw UsageError(fmt::format("a row has at most {} columns, not {}", max_width, shape.back()));
  }
}

}  // namespace

void validate(const Problem& problem) {
  if (problem.precision > Precision::f64 || problem.method > Method::padded) {
    throw UsageError("the problem's precision or method is not one of its enum's values");
  }
  require_shape(problem.shape);
  // Within this range, filtering a row of ordinary values neither overflows nor underflows in f32.
  const bool spacing_is_usable = problem.spacing >= 1e-9 && problem.spacing <= 1e9;
  if (!spacing_is_usable)
    throw UsageError(fmt::format("the spacing must be from 1e-9 to 1e9, not {}", problem.spacing));
  const auto factor = problem.greatest_factor;
  if (factor < 2 || factor > max_prime_factor) {
    throw UsageError(fmt::format("the greatest prime factor must be from 2 to {}, not {}", max_prime_factor, factor));
  }
  // The budget must hold one row, the ramp's response, and a work area of twice their size.
  constexpr std::size_t min_rows = 4;
  if (problem.method == Method::rows) {
    require_budget(problem.budget_bytes, min_rows * array_bytes(chunk_of(problem, 0), problem.precision));
  }
}

std::vector<std::uint64_t> transform_shape(const Problem& problem) {
  validate(problem);
  const auto chunk = chunk_of(problem, 0);
  if (problem.method == Method::rows) return {chunk.length};
  auto shape = problem.shape;
  shape.back() = chunk.length;
  shape[shape.size() - 2] = chunk.padded_rows;
  return shape;
}

std::uint64_t rows_of(const Problem& problem) {
  return problem.shape[0] * (problem.shape.size() == 3 ? problem.shape[1] : 1);
}

Chunk chunk_of(const Problem& problem, std::size_t arrays_bytes) {
  Chunk chunk{.padded_rows = 1,
              .width = static_cast<std::uint32_t>(problem.shape.back()),
              .length = static_cast<std::uint32_t>(length_of(problem))};
  if (problem.method == Method::rows) {
    chunk.rows = even_piece(rows_of(problem), arrays_bytes / array_bytes(chunk, problem.precision));
    chunk.padded_rows = chunk.rows;
  } else {
    chunk.rows = problem.shape[problem.shape.size() - 2];
    chunk.planes = rows_of(problem) / chunk.rows;
    chunk.padded_rows = next_smooth(chunk.rows, problem.greatest_factor);
  }
  return chunk;
}

std::size_t array_bytes(const Chunk& chunk, Precision precision) {
  return chunk.all_rows() * (chunk.length + 2 * chunk.frequencies()) * bytes_of(precision);
}

}  // namespace gpuqual::ramp
