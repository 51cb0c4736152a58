#include "workloads/windows/cases/cpu_extractor.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>

#include "workloads/windows/kernels/host/problem.hpp"

namespace gpuqual::windows {
namespace {

/// Copies each row as three ranges (left of, inside and right of the image), so that no pixel needs a bounds check.
template <class Stored, class Real>
void copy_rows(const Problem& problem, const std::byte* image, Origin origin, Real* window) {
  const std::int64_t width = problem.window.columns;
  const auto begin = std::clamp<std::int64_t>(-std::int64_t{origin.column}, 0, width);
  const auto end = std::clamp<std::int64_t>(std::int64_t{problem.image.columns} - origin.column, 0, width);
  const bool repeat_edge = problem.outside == Outside::nearest;
  for (std::int64_t row = origin.row; row < std::int64_t{origin.row} + problem.window.rows; ++row, window += width) {
    const auto source_row = std::clamp<std::int64_t>(row, 0, problem.image.rows - 1);
    if (source_row != row && !repeat_edge) {
      std::fill_n(window, width, Real{0});
      continue;
    }
    const auto* line =
        reinterpret_cast<const Stored*>(image + static_cast<std::size_t>(source_row) * pitch_of(problem));
    const auto edge = [&](std::int64_t column) { return repeat_edge ? static_cast<Real>(line[column]) : Real{0}; };
    if (begin > 0) std::fill_n(window, begin, edge(0));
    if (begin < end) std::copy_n(line + (origin.column + begin), end - begin, window + begin);
    if (end < width) std::fill_n(window + end, width - end, edge(problem.image.columns - 1));
  }
}

template <class Real>
void copy_window(const Problem& problem, const std::byte* image, Origin origin, Real* window) {
  if (problem.pixel == Pixel::u8) copy_rows<std::uint8_t>(problem, image, origin, window);
  if (problem.pixel == Pixel::u16) copy_rows<std::uint16_t>(problem, image, origin, window);
  if (problem.pixel == Pixel::f32) copy_rows<float>(problem, image, origin, window);
  if (problem.pixel == Pixel::f64) copy_rows<double>(problem, image, origin, window);
}

/// Subtracts the first pixel before averaging, so that a uniform window becomes exactly zero.
template <class Real>
void remove_mean(Size size, Real* window) {
  const Real first = window[0];
  const auto columns = static_cast<std::size_t>(size.columns);
  // Summing each row separately keeps the rounding error from growing with the area.
  double total = 0;
  for (const Real* line = window; line != window + size.area(); line += columns) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t column = 0; column < columns; ++column) sum += static_cast<double>(line[column] - first);
    total += sum;
  }
  const auto mean = static_cast<Real>(total / static_cast<double>(size.area()));
  for (auto& pixel : std::span(window, size.area())) pixel = (pixel - first) - mean;
}

template <class Real>
void apply_taper(Size size, std::span<const Real> taper, Real* window) {
  const auto rows = static_cast<std::size_t>(size.rows);
  for (const Real row_weight : taper.first(rows)) {
    for (const Real column_weight : taper.subspan(rows)) {
      *window = *window * row_weight * column_weight;
      ++window;
    }
  }
}

}  // namespace

CpuExtractor::CpuExtractor(const Problem& problem) : problem_(problem) {
  validate(problem);
  taper_ = taper_table(problem);
  single_taper_.assign(taper_.begin(), taper_.end());
}

template <class Real>
void CpuExtractor::preprocess(Real* window) const {
  if (problem_.remove_mean) remove_mean(problem_.window, window);
  const auto& taper = std::get<const std::vector<Real>&>(std::tie(taper_, single_taper_));
  if (!taper.empty()) apply_taper<Real>(problem_.window, taper, window);
}

template <class Real>
void CpuExtractor::extract(const std::byte* image, Origin origin, Real* window) const {
  copy_window(problem_, image, origin, window);
  preprocess(window);
}

template <class Real>
bool CpuExtractor::extract_and_check_blank(const std::byte* image, Origin origin, Real* window) const {
  copy_window(problem_, image, origin, window);
  const Real first = window[0];
  const bool blank = std::isfinite(first) &&
                     std::all_of(window, window + problem_.window.area(), [&](Real pixel) { return pixel == first; });
  preprocess(window);
  return blank;
}

template void CpuExtractor::extract(const std::byte*, Origin, float*) const;
template void CpuExtractor::extract(const std::byte*, Origin, double*) const;
template bool CpuExtractor::extract_and_check_blank(const std::byte*, Origin, float*) const;
template bool CpuExtractor::extract_and_check_blank(const std::byte*, Origin, double*) const;

}  // namespace gpuqual::windows
