#include "workloads/windows/reference/extraction/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#include "workloads/windows/reference/extraction/image.hpp"

namespace gpuqual::windows {
namespace {

template <class Stored>
void read_pixels(const Problem& problem, const std::byte* image, Origin origin, std::span<double> window) {
  auto next = window.begin();
  for (std::int64_t row = origin.row; row < std::int64_t{origin.row} + problem.window.rows; ++row) {
    const auto nearest_row = std::clamp<std::int64_t>(row, 0, problem.image.rows - 1);
    const auto* line = image + static_cast<std::size_t>(nearest_row) * pitch_of(problem);
    for (std::int64_t column = origin.column; column < std::int64_t{origin.column} + problem.window.columns; ++column) {
      const auto nearest_column = std::clamp<std::int64_t>(column, 0, problem.image.columns - 1);
      Stored stored{};
      if (problem.outside == Outside::nearest || (row == nearest_row && column == nearest_column)) {
        std::memcpy(&stored, line + static_cast<std::size_t>(nearest_column) * sizeof stored, sizeof stored);
      }
      *next++ = problem.precision == Precision::f32 ? static_cast<double>(static_cast<float>(stored))
                                                    : static_cast<double>(stored);
    }
  }
}

long double taper_at(const Problem& problem, int index, int length) {
  constexpr auto turn = 2 * std::numbers::pi_v<long double>;
  if (length == 1 || problem.taper == Taper::none) return 1;
  const auto along = static_cast<long double>(index) / (length - 1);
  if (problem.taper == Taper::hann) return 0.5L - 0.5L * std::cos(turn * along);
  if (problem.taper == Taper::hamming) return 0.54L - 0.46L * std::cos(turn * along);
  // This avoids 1 - along, whose rounding error a small `tukey_share` would magnify.
  const auto from_end = static_cast<long double>(std::min(index, length - 1 - index)) / (length - 1);
  return 2 * from_end < problem.tukey_share ? 0.5L - 0.5L * std::cos(turn * from_end / problem.tukey_share) : 1;
}

std::vector<long double> taper_of(const Problem& problem, int length) {
  std::vector<long double> taper(static_cast<std::size_t>(length));
  for (int index = 0; auto& weight : taper) weight = taper_at(problem, index++, length);
  return taper;
}

}  // namespace

void reference_pixels(const Problem& problem, const std::byte* image, Origin origin, std::span<double> window) {
  with_stored_type(problem.pixel, [&]<class Stored>() { read_pixels<Stored>(problem, image, origin, window); });
}

Preprocessor::Preprocessor(const Problem& problem)
    : remove_mean_(problem.remove_mean),
      row_taper_(taper_of(problem, problem.window.rows)),
      column_taper_(taper_of(problem, problem.window.columns)) {}

void Preprocessor::apply(std::span<double> window) const {
  const auto mean =
      remove_mean_ ? std::accumulate(window.begin(), window.end(), 0.0L) / static_cast<long double>(window.size()) : 0;
  auto next = window.begin();
  for (const auto row_weight : row_taper_) {
    for (const auto column_weight : column_taper_) {
      *next = static_cast<double>((*next - mean) * row_weight * column_weight);
      ++next;
    }
  }
}

}  // namespace gpuqual::windows
