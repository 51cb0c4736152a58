#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace gpuqual {

/// Classifies a size by its largest prime factor (2, up to 7, up to 127, larger), where FFT libraries change method.
enum class SizeKind : std::uint8_t { power_of_two, small_primes, medium_prime, large_prime };

/// Reads the kind from a case's traits. Returns nothing for work that does not depend on the factors of its size.
std::optional<SizeKind> size_kind_of(const std::map<std::string, std::string>& traits);

}  // namespace gpuqual
