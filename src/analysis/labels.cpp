#include "analysis/labels.hpp"

#include "core/text.hpp"

namespace gpuqual {
namespace {

/// The bands in which FFT libraries change their method.
const char* factor_words(std::uint64_t largest_prime) {
  if (largest_prime <= 2) return "whose sizes are powers of two";
  if (largest_prime <= 7) return "with a largest prime factor from 3 to 7";
  return largest_prime <= 127 ? "with a largest prime factor from 11 to 127" : "with a prime factor over 127";
}

}  // namespace

Labels labels_of(const Description& description) {
  Labels labels;
  const auto before = [&](std::string words) { labels.push_back({Label::Place::before_noun, std::move(words)}); };
  const auto after = [&](std::string words) { labels.push_back({Label::Place::after_noun, std::move(words)}); };
  for (const auto& [name, value] : description.traits) {
    if (name == "kind" || name == "precision" || name == "routine") {
      before(value);
    } else if (name == "largest_prime_factor") {
      before(std::to_string(description.shape.size()) + "-D");
      after(factor_words(parse_unsigned(value).value_or(0)));
    } else if (name != "bound" && name != "memory") {
      after(std::string("with ").append(name).append(" = ").append(value));
    }
  }
  for (const auto& library : description.libraries) after("that call " + library);
  if (description.libraries.empty()) after(description.on_gpu ? "that call no vendor library" : "on the CPU");
  return labels;
}

}  // namespace gpuqual
