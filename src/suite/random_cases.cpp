#include "suite/random_cases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "util/primes.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {
namespace {

/// Whole numbers only, and none of the standard distributions, which differ between libraries.
class Rng {
 public:
  explicit Rng(Seed seed) : seed_(seed) {}

  std::uint64_t below(std::uint64_t count) { return random_bits(seed_, thrown_++) % count; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  auto pick(const auto& choices) { return choices.at(below(choices.size())); }

  /// From 1 to `most`, with each number of binary digits as likely as another.
  std::uint64_t up_to(std::uint64_t most) {
    const auto least = std::uint64_t{1} << below(std::bit_width(most));
    return least + below(std::min(least, most - least + 1));
  }

 private:
  Seed seed_;
  std::uint64_t thrown_ = 0;
};

// Each kind of length is from 1 to `most`.

std::uint64_t any_length(Rng& dice, std::uint64_t most) { return dice.up_to(most); }

/// A product of the radices that cuFFT is tuned for.
std::uint64_t smooth_length(Rng& dice, std::uint64_t most) {
  constexpr std::array<std::uint64_t, 6> radices{2, 2, 2, 3, 5, 7};
  const auto target = dice.up_to(most);
  std::uint64_t length = 1;
  for (auto radix = dice.pick(radices); length * radix <= target; radix = dice.pick(radices)) length *= radix;
  return length;
}

std::uint64_t length_near_power_of_two(Rng& dice, std::uint64_t most) {
  const auto power = std::bit_floor(dice.up_to(most));
  return std::clamp<std::uint64_t>(power - 1 + dice.below(3), 1, most);
}

/// A prime, or a smooth multiple of one.
std::uint64_t length_with_prime(Rng& dice, std::uint64_t most) {
  auto prime = dice.up_to(most);
  while (largest_prime_factor_of(prime) != prime) --prime;
  return dice.one_in(2) ? prime : prime * smooth_length(dice, most / prime);
}

/// An axis of 1 is worth testing, but would be a fifth of all.
std::uint64_t draw_length(Rng& dice, std::uint64_t most) {
  constexpr std::array kinds{any_length, smooth_length, length_near_power_of_two, length_with_prime};
  while (true) {
    const auto length = dice.pick(kinds)(dice, most);
    if (length > 1 || dice.one_in(8)) return length;
  }
}

std::vector<std::uint64_t> draw_shape(Rng& dice, std::uint64_t most) {
  std::vector<std::uint64_t> shape(1 + dice.below(max_rank));
  // The axis that is drawn first has the most room, so it is not always the same one. It leaves the others 4 each.
  const auto first = dice.below(shape.size());
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const auto length = draw_length(dice, std::max<std::uint64_t>(1, most >> (2 * (shape.size() - 1 - step))));
    shape[(first + step) % shape.size()] = length;
    most /= length;
  }
  return shape;
}

std::uint64_t draw_batch(Rng& dice) {
  constexpr std::uint64_t grid_limit = 65535;
  if (dice.one_in(2)) return 1;
  return dice.one_in(8) ? grid_limit - 1 + dice.below(4) : dice.up_to(4096);
}

/// One of the other ways to lay out or to call a transform.
std::string draw_option(Rng& dice, bool may_stride_input, bool may_stride_output) {
  const auto stride = 2 + dice.below(3);
  const auto way = dice.below(3);
  if (way == 0 && may_stride_input) return fmt::format("istride={}", stride);
  if (way == 1 && may_stride_output) return fmt::format("ostride={}", stride);
  return dice.pick(std::array{"planner=many", "planner=xt", "stream=own", "stream=graph", "work=caller"});
}

}  // namespace

std::string random_case(Seed seed, std::uint64_t index) {
  // Hashed, since the sequences of two seeds are shifts of each other.
  Rng dice(random_bits(random_bits(seed, 0), index));
  const std::string_view kind = dice.pick(std::array{"c2c", "r2c", "c2r"});
  const auto* precision = dice.pick(std::array{"f32", "f64"});
  const auto batch = draw_batch(dice);
  const auto shape = draw_shape(dice, most_random_elements / batch);
  auto id = fmt::format("fft/{}/{}/{}", kind, precision, fmt::join(shape, "x"));
  if (batch > 1) id += fmt::format("/batch={}", batch);
  const bool inplace = dice.one_in(2);
  if (inplace) id += "/inplace";
  if (kind == "c2c" && dice.one_in(2)) id += "/inverse";
  if (dice.one_in(3)) id += "/" + draw_option(dice, kind == "c2c" || !inplace, !inplace);
  return id;
}

}  // namespace gpuqual::fft
