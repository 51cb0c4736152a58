#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpuqual/description.hpp"

namespace gpuqual {

/// The bands of a size's largest prime factor in which FFT libraries change their method: 2, up to 7, up to 127, more.
enum class SizeKind : std::uint8_t { power_of_two, small_primes, medium_prime, large_prime };

/// Empty for work that does not depend on the factors of its size.
std::optional<SizeKind> size_kind_of(const Description& description);

/// Something that a case shares with others, worded for a phrase such as "f64 fft cases with a prime factor over 127".
struct Label {
  enum class Place : std::uint8_t { before_noun, after_noun };

  Place place = Place::before_noun;
  std::string words;

  auto operator<=>(const Label&) const = default;
};

using Labels = std::vector<Label>;

Labels labels_of(const Description& description);

}  // namespace gpuqual
