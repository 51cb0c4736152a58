#include "analysis/size_kind.hpp"

#include "suite/traits.hpp"
#include "util/numeric.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::optional<SizeKind> size_kind_of(const std::map<std::string, std::string>& traits) {
  const auto trait = traits.find(factor_trait);
  if (trait == traits.end()) return std::nullopt;
  const auto prime = parse_unsigned(trait->second).value_or(0);
  if (prime <= 2) return SizeKind::power_of_two;
  if (prime <= fast_factor) return SizeKind::small_primes;
  return prime <= largest_radix ? SizeKind::medium_prime : SizeKind::large_prime;
}

}  // namespace gpuqual
