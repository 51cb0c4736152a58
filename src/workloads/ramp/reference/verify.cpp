#include "workloads/ramp/reference/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "harness/error_norms.hpp"
#include "results/results.hpp"
#include "util/parallel.hpp"
#include "workloads/common/reference/chunked_verifier.hpp"
#include "workloads/fft/reference/tolerances.hpp"
#include "workloads/ramp/reference/convolution.hpp"

namespace gpuqual::ramp {
namespace {

/// RTK's test of its ramp filter expects this value in a row of 64 tens, at a spacing of 1.
namespace rtk {
constexpr std::uint64_t width = 64;
constexpr std::uint64_t column = 3;
constexpr double value = 0.132652;
constexpr double tolerance = 1e-6;
}  // namespace rtk

std::uint64_t elements_of(const Problem& problem) {
  return std::accumulate(problem.shape.begin(), problem.shape.end(), std::uint64_t{1}, std::multiplies());
}

template <class Real>
Real input_at(const Projections& projections, std::uint64_t index) {
  return projections.data == Data::tens ? 10 : 1 + noise<Real>(projections.seed, index);
}

/// Splits the array into chunks of whole rows, and calls `visit(first, values)` with a host buffer for each.
template <class Real>
void for_each_row_chunk(const Problem& problem, const auto& visit) {
  const auto elements = elements_of(problem);
  const auto width = problem.shape.back();
  std::vector<Real> piece(std::min(elements, comparison_chunk_bytes / sizeof(Real) / width * width));
  for (std::uint64_t first = 0; first < elements; first += piece.size()) {
    visit(first, std::span(piece).first(std::min(piece.size(), elements - first)));
  }
}

template <class Real>
void write_as(const Projections& projections, Buffer& input) {
  for_each_row_chunk<Real>(projections.problem, [&](std::uint64_t first, std::span<Real> values) {
    parallel_for(values.size(), [&](std::uint64_t begin, std::uint64_t end) {
      for (auto index = begin; index < end; ++index) values[index] = input_at<Real>(projections, first + index);
    });
    input.write(first * sizeof(Real), std::as_bytes(values));
  });
}

/// An FFT's rounding error is proportional to its input, even where the ramp cancels most of that input. The errors are
/// therefore normalised by the input times the RMS of the ramp's frequency response, and not by the output.
template <class Real>
ErrorSums errors_of(const Projections& projections, std::uint64_t first, std::span<const Real> found) {
  const auto& problem = projections.problem;
  const double gain = 1 / (std::sqrt(12.0) * problem.spacing);
  Convolution convolution(problem.shape.back(), problem.spacing);
  const auto row = convolution.row();
  ErrorSums errors;
  for (std::uint64_t start = 0; start < found.size(); start += row.size()) {
    for (std::size_t at = 0; at < row.size(); ++at) row[at] = input_at<Real>(projections, first + start + at);
    const auto expected = convolution.filtered();
    for (std::size_t at = 0; at < row.size(); ++at) {
      errors.add(first + start + at, found[start + at] - expected[at], gain * row[at]);
    }
  }
  return errors;
}

template <class Real>
ErrorNorms measure(const Projections& projections, const Buffer& output) {
  const auto width = projections.problem.shape.back();
  ErrorSums total;
  const ChunkLayout layout{{width * sizeof(Real)}, comparison_chunk_bytes, /*double_buffered=*/false};
  ChunkedVerifier(layout, [&](HostChunk& chunk) {
    check_in_parallel(chunk.count, width * width, total, [&](std::uint64_t begin, std::uint64_t end) {
      const std::span<const Real> rows(chunk.rows<Real>(0) + begin * width, (end - begin) * width);
      return errors_of<Real>(projections, (chunk.first + begin) * width, rows);
    });
  }).add(0, elements_of(projections.problem) / width, std::array{&output});
  return total.norms(elements_of(projections.problem));
}

/// The fft family's tolerances for two transforms of the same precision, here the forward and the inverse one. They use
/// the largest size that padding can give the array, so that all methods have the same tolerances.
fft::ErrorTolerances tolerances_of(const Problem& problem) {
  constexpr std::uint64_t max_padding = 8;
  return fft::error_tolerances(
      {.kind = fft::Kind::c2r, .precision = problem.precision, .shape = {max_padding * elements_of(problem)}}, false);
}

template <class Real>
double value_at(const Buffer& output, std::uint64_t index) {
  Real value = 0;
  output.read(index * sizeof value, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

template <class Real>
Verification verify_as(const Projections& projections, const Buffer& output) {
  const auto& problem = projections.problem;
  const auto width = problem.shape.back();
  const auto error = measure<Real>(projections, output);
  const auto tolerances = tolerances_of(problem);
  Verification result{.checks = {{.metric = "l2", .value = error.l2, .limit = tolerances.l2},
                                 {.metric = "max", .value = error.max, .limit = tolerances.max}},
                      .observations = {{"reference", "direct convolution in double"}}};
  if (!std::ranges::all_of(result.checks, passes)) {
    const bool finite = std::isfinite(value_at<Real>(output, error.worst_index));
    add_diagnosis(result, fmt::format("column {} of row {} is {}", error.worst_index % width, error.worst_index / width,
                                      finite ? "the furthest out" : "not finite, or was not written"));
  }
  if (projections.data == Data::tens && width == rtk::width && problem.spacing == 1) {
    const auto middle_row = elements_of(problem) / width / 2;
    const double found = value_at<Real>(output, middle_row * width + rtk::column);
    result.checks.push_back({.metric = "rtk_value", .value = std::abs(found - rtk::value), .limit = rtk::tolerance});
  }
  return result;
}

}  // namespace

void write_projections(const Projections& projections, Buffer& input) {
  with_element_type<float, double>(projections.problem.precision,
                                   [&]<class Real>() { write_as<Real>(projections, input); });
}

Verification verify_filtered(const Projections& projections, const Buffer& output) {
  return with_element_type<float, double>(projections.problem.precision,
                                          [&]<class Real>() { return verify_as<Real>(projections, output); });
}

}  // namespace gpuqual::ramp
