#include "analysis/labels.hpp"

#include <array>

#include "core/primes.hpp"
#include "core/text.hpp"
#include "core/traits.hpp"

namespace gpuqual {
namespace {

SizeKind kind_of(const std::string& largest_factor) {
  const auto prime = parse_unsigned(largest_factor).value_or(0);
  if (prime <= 2) return SizeKind::power_of_two;
  if (prime <= fast_factor) return SizeKind::small_primes;
  return prime <= largest_radix ? SizeKind::medium_prime : SizeKind::large_prime;
}

constexpr std::array factor_words{"whose sizes are powers of two", "with a largest prime factor from 3 to 7",
                                  "with a largest prime factor from 11 to 127", "with a prime factor over 127"};

}  // namespace

std::optional<SizeKind> size_kind_of(const Description& description) {
  const auto trait = description.traits.find(factor_trait);
  return trait == description.traits.end() ? std::nullopt : std::optional(kind_of(trait->second));
}

Labels labels_of(const Description& description) {
  Labels labels;
  const auto before = [&](std::string words) { labels.push_back({Label::Place::before_noun, std::move(words)}); };
  const auto after = [&](std::string words) { labels.push_back({Label::Place::after_noun, std::move(words)}); };
  for (const auto& [name, value] : description.traits) {
    if (name == "kind" || name == "precision" || name == "routine") {
      before(value);
    } else if (name == factor_trait) {
      before(std::to_string(description.shape.size()) + "-D");
      after(factor_words.at(static_cast<std::size_t>(kind_of(value))));
    } else if (name != "bound" && name != "memory") {
      after(std::string("with ").append(name).append(" = ").append(value));
    }
  }
  for (const auto& library : description.libraries) after("that call " + library);
  if (description.libraries.empty()) after(description.on_gpu ? "that call no vendor library" : "on the CPU");
  return labels;
}

}  // namespace gpuqual
