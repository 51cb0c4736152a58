#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace gpuqual {

/// The bands of a size's largest prime factor in which FFT libraries change their method: 2, up to 7, up to 127, more.
enum class SizeKind : std::uint8_t { power_of_two, small_primes, medium_prime, large_prime };

/// From the traits of a case. Empty for work that does not depend on the factors of its size.
std::optional<SizeKind> size_kind_of(const std::map<std::string, std::string>& traits);

}  // namespace gpuqual
