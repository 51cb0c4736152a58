#include "workloads/windows/reference/extraction/image.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "util/parallel.hpp"

namespace gpuqual::windows {
namespace {

constexpr std::size_t staging_bytes = std::size_t{16} << 20U;
constexpr unsigned float_digits = std::numeric_limits<float>::digits;

/// Permutes each block of 2^bits indices, and each block differently, so that no shift maps an image onto itself.
std::uint64_t shuffled(Seed seed, std::uint64_t index, unsigned bits) {
  const auto mask = (std::uint64_t{1} << bits) - 1;
  auto key = random_bits(seed, index >> bits);
  for (int round = 0; round < 2; ++round, key >>= 32U) {
    index = ((index + key) * 0x9e3779b1U) & mask;
    index ^= index >> (bits / 2);
  }
  return index;
}

/// Values that an inexact copy would change. The first four are representable in f32. Converted to f32, the other three
/// underflow to zero, overflow to infinity, and lie half way between two values.
std::array<double, 7> special_values(double whole) {
  constexpr auto infinity = std::numeric_limits<double>::infinity();
  const auto small = std::trunc(whole / 2);
  const auto tie = 0x1p23 + std::abs(small) + 0.5;
  return {-0.0, infinity, -infinity, small * 0x1p-149, whole * 0x1p-1074, whole * 0x1p200, tie};
}

template <class Stored>
Stored pixel_at(Seed seed, std::uint64_t index, bool plain) {
  if constexpr (std::is_integral_v<Stored>) {
    return static_cast<Stored>(shuffled(seed, index, 8 * sizeof(Stored)));
  } else {
    constexpr bool single = std::is_same_v<Stored, float>;
    // Only a quarter of the pixels are negative, so the mean of a window is far from zero.
    const auto whole = static_cast<double>(shuffled(seed, index, float_digits)) - 0x1p22;
    const auto chance = random_bits(seed + 1, index);
    if (plain && chance % 61 == 0) return static_cast<Stored>(special_values(whole).at(chance / 61 % (single ? 4 : 7)));
    // The fraction fills a double's low bits, but is too small to make two pixels round to the same float.
    const auto fraction = single ? 0 : noise<double>(seed + 2, index) / 4;
    return static_cast<Stored>((whole + fraction) * 0x1p-14);
  }
}

}  // namespace

std::uint64_t HostImage::bytes_for(const Problem& problem) {
  return image_bytes(packed(problem)) + std::max(staging_bytes, pitch_of(packed(problem)));
}

HostImage::HostImage(const Problem& problem)
    : problem_(problem), block_(allocate_host_block(image_bytes(packed(problem)))) {}

void HostImage::draw_distinct(Seed seed) {
  with_stored_type(problem_.pixel, [&]<class Stored>() {
    auto* pixels = block_as<Stored>(block_);
    parallel_for(problem_.image.area(), [&](std::uint64_t begin, std::uint64_t end) {
      for (auto index = begin; index < end; ++index) pixels[index] = pixel_at<Stored>(seed, index, is_plain(problem_));
    });
  });
}

void HostImage::write_to(Buffer& buffer) const {
  const auto pitch = pitch_of(problem_);
  const auto row_bytes = pitch_of(packed(problem_));
  if (pitch == row_bytes) {
    buffer.write(0, bytes());
    return;
  }
  // Each write synchronises with the GPU, so short rows are written several at a time.
  const auto rows = static_cast<std::size_t>(problem_.image.rows);
  const auto rows_per_write = std::clamp<std::size_t>(staging_bytes / pitch, 1, rows);
  std::vector staging((rows_per_write - 1) * pitch + row_bytes, std::byte{0xff});
  for (std::size_t first = 0; first < rows; first += rows_per_write) {
    const auto count = std::min(rows_per_write, rows - first);
    for (std::size_t row = 0; row < count; ++row) {
      std::ranges::copy(bytes().subspan((first + row) * row_bytes, row_bytes), &staging[row * pitch]);
    }
    buffer.write(first * pitch, std::span(staging).first((count - 1) * pitch + row_bytes));
  }
}

}  // namespace gpuqual::windows
