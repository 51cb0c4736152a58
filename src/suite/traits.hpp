#pragma once

// The traits of a description that explain what its size costs.
namespace gpuqual {

/// Over all axes. A case has it if its cost depends on the factors of its size.
inline constexpr const char* factor_trait = "largest_prime_factor";
/// The shape that a case pads its data to, such as "4096x8192".
inline constexpr const char* transforms_trait = "transforms";

}  // namespace gpuqual
