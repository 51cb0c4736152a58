#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "gpuqual/workload_builder.hpp"

namespace gpuqual {

/// One call of `WorkloadBuilder::expect`: compares an output with its reference, and diagnoses a failure.
class Expectation {
 public:
  /// Throws Error unless `tolerance` has a term, and every term is finite and not negative.
  Expectation(const detail::ArrayState& array, const Tolerance& tolerance, detail::Comparands comparands);

  /// `output` is a host copy of the array after the launch that followed `fill(seed)`. Throws Error if the reference
  /// has the wrong length or a value that is not finite.
  Verification verify(std::span<const std::byte> output, Seed seed);

 private:
  struct Sums;
  /// Identifies an output that passed, so that a later execution which only repeats it is recognised.
  struct PassedOutput {
    Seed seed;
    std::uint64_t hash;
  };

  /// An element's error in the unit of `per_element_`. It is infinite for NaN.
  [[nodiscard]] double scaled_error(long double error, detail::Number expected) const;
  [[nodiscard]] Sums measure(const void* output, const detail::Values& reference) const;
  [[nodiscard]] std::string diagnose(std::span<const std::byte> output, const detail::Values& reference,
                                     const Sums& sums) const;

  const detail::ArrayState& array_;
  detail::Comparands comparands_;
  std::optional<Check> per_element_;  // its name and tolerance; absent if there is only an L2 tolerance
  std::array<double, 3> weights_{};   // of the absolute, relative and ULP terms in the unit of `per_element_`
  std::optional<double> l2_;
  std::optional<PassedOutput> passed_;
};

}  // namespace gpuqual
