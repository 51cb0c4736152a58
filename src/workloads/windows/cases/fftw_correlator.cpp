#include "workloads/windows/cases/fftw_correlator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "workloads/windows/cases/cpu_extractor.hpp"
#include "workloads/windows/kernels/host/problem.hpp"
#include "workloads/windows/kernels/peak.hpp"
#include "workloads/windows/reference/correlation/transforms.hpp"

namespace gpuqual::windows {
namespace {

// Plans are measured, because an estimated plan is slower and would exaggerate the GPU's speedup. The exceptions are a
// few windows, for which measuring does not pay, and large windows, for which it does not finish in time.
constexpr std::uint64_t min_measured_pixels = 1 << 21;
constexpr std::uint64_t max_measured_window = 1 << 16;
constexpr double planning_limit_s = 4;

/// Replaces `first` with conj(first) * second * scale.
template <class Real>
void multiply(std::span<Real> first, std::span<const Real> second, Real scale) {
#pragma omp simd
  for (std::size_t at = 0; at < first.size(); at += 2) {
    const Real real = first[at] * scale;
    const Real imaginary = first[at + 1] * scale;
    first[at] = real * second[at] + imaginary * second[at + 1];
    first[at + 1] = real * second[at + 1] - imaginary * second[at];
  }
}

/// Returns the maximum, or NaN if any value is not finite.
template <class Real>
Real largest_of(const Real* values, int count) {
  Real largest = std::numeric_limits<Real>::lowest();
  Real zero_if_finite = 0;
#pragma omp simd reduction(max : largest) reduction(+ : zero_if_finite)
  for (int at = 0; at < count; ++at) {
    largest = largest > values[at] ? largest : values[at];
    zero_if_finite += values[at] * 0;
  }
  return largest + zero_if_finite;
}

/// Maps an index of the centred plane, where zero shift is in the middle, to the FFT's order, where it comes first.
int uncentred(int index, int length) { return index >= length / 2 ? index - length / 2 : index + (length + 1) / 2; }

template <class Real>
Vector vector_from(const Real* plane, Size window) {
  const auto line = [&](int row) { return plane + std::ptrdiff_t{uncentred(row, window.rows)} * window.columns; };
  const auto at = [&](int row, int column) { return line(row)[uncentred(column, window.columns)]; };
  Peak<Real> peak{.height = -std::numeric_limits<Real>::infinity()};
  for (int row = 0; row < window.rows; ++row) {
    const Real largest = largest_of(line(row), window.columns);
    if (std::isnan(largest)) return no_vector(Status::not_finite);
    if (largest > peak.height) peak = {.row = row, .height = largest};
  }
  while (at(peak.row, peak.column) != peak.height) ++peak.column;
  if (!on_border(peak.row, peak.column, window)) {
    peak.above = peak.height - at(peak.row - 1, peak.column);
    peak.below = peak.height - at(peak.row + 1, peak.column);
    peak.left = peak.height - at(peak.row, peak.column - 1);
    peak.right = peak.height - at(peak.row, peak.column + 1);
  }
  return fit(peak, window);
}

}  // namespace

FftwCorrelator::FftwCorrelator(const Problem& problem) : window_(problem.window) {
  validate(problem);
  with_element_type<float, double>(problem.precision, [&]<class Real>() { add_threads<Real>(problem); });
}

template <class Real>
void FftwCorrelator::add_threads(const Problem& problem) {
  const auto count = usual_count_of(problem);
  const bool measures = window_.area() <= max_measured_window && count >= min_measured_pixels / window_.area();
  const auto wisdom = measures ? PairTransforms<Real>::measure(window_, planning_limit_s) : Wisdom{};
  const auto extractor = std::make_shared<const CpuExtractor>(problem);
  while (threads_.size() < threads_for_windows(window_, count)) {
    threads_.emplace_back([extractor, window = window_, pair = std::make_shared<PairTransforms<Real>>(window_, wisdom)](
                              const std::byte* first, const std::byte* second, Origin origin) {
      if (extractor->extract_and_check_blank(first, origin, pair->window(0).data()) ||
          extractor->extract_and_check_blank(second, origin, pair->window(1).data())) {
        return no_vector(Status::blank);
      }
      pair->forward();
      multiply<Real>(pair->spectrum(0), pair->spectrum(1), static_cast<Real>(1 / static_cast<double>(window.area())));
      pair->inverse();
      return vector_from(pair->window(0).data(), window);
    });
  }
}

std::uint64_t FftwCorrelator::work_bytes(const Problem& problem) {
  const auto threads = threads_for_windows(problem.window, usual_count_of(problem));
  // The extractor may keep its taper in both precisions.
  const auto taper_bytes = 2 * sizeof(double) * static_cast<std::size_t>(problem.window.rows + problem.window.columns);
  return taper_bytes + pair_transforms_bytes(problem.window, problem.precision, threads);
}

void FftwCorrelator::correlate(const std::byte* first, const std::byte* second, std::span<const Origin> origins,
                               std::span<Vector> vectors) {
  if (origins.size() != vectors.size()) {
    throw UsageError(fmt::format("{} windows need as many vectors, not {}", origins.size(), vectors.size()));
  }
  for_each_window(
      std::min(threads_.size(), threads_for_windows(window_, origins.size())), origins.size(),
      [&](std::size_t thread, std::size_t index) { vectors[index] = threads_[thread](first, second, origins[index]); });
}

}  // namespace gpuqual::windows
