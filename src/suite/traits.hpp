#pragma once

// The names of the traits in a Description that explain the cost of a size.
namespace gpuqual {

/// The largest prime factor of any axis. A case has this trait if its cost depends on the factors of its size.
inline constexpr const char* factor_trait = "largest_prime_factor";
/// The shape that a case pads its data to, such as "4096x8192".
inline constexpr const char* transforms_trait = "transforms";

}  // namespace gpuqual
