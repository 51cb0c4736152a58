#include "harness/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "gpu/memory_space.hpp"
#include "harness/diagnosis.hpp"
#include "results/results.hpp"
#include "util/parallel.hpp"

namespace gpuqual {
namespace {

using detail::Number;

bool is_finite(Number value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }
long double dot(Number left, Number right) { return left.real() * right.real() + left.imag() * right.imag(); }
long double magnitude(Number value) { return value.imag() == 0 ? std::abs(value.real()) : std::abs(value); }

/// The distance between neighbouring values of `format` at a magnitude of `size`.
long double spacing(const ElementType& format, long double size) {
  if (format.digits == 0) return 1;
  const int exponent = size == 0 ? format.min_exponent : std::max(std::ilogb(size) + 1, format.min_exponent);
  return std::ldexp(1.0L, exponent - format.digits);
}

/// Prints enough digits to tell two neighbouring values of `format` apart.
std::string number_text(Number value, const ElementType& format) {
  const int digits = format.digits == 0 ? 20 : format.digits * 3 / 10 + 2;
  if (value.imag() == 0) return fmt::format("{:.{}g}", value.real(), digits);
  return fmt::format("{0:.{2}g}{1:+.{2}g}i", value.real(), value.imag(), digits);
}

}  // namespace

/// These are long doubles because the square of a double can overflow or vanish, which would hide an error.
struct Expectation::Sums {
  long double error_squares = 0;
  long double reference_squares = 0;
  long double error_dot_reference = 0;
  double worst = 0;  ///< The largest `scaled_error`.
  std::size_t worst_index = 0;

  void merge(const Sums& other) {
    error_squares += other.error_squares;
    reference_squares += other.reference_squares;
    error_dot_reference += other.error_dot_reference;
    if (other.worst < worst || (other.worst == worst && other.worst_index > worst_index)) return;
    worst = other.worst;
    worst_index = other.worst_index;
  }
  [[nodiscard]] double l2() const {
    return error_squares == 0 ? 0 : static_cast<double>(std::sqrt(error_squares / reference_squares));
  }
};

Expectation::Expectation(const detail::ArrayState& array, const Tolerance& tolerance, detail::Comparands comparands)
    : array_(array), comparands_(std::move(comparands)) {
  if (tolerance.terms.empty()) array.fail("has an empty tolerance");
  std::map<std::size_t, double> bounds;
  for (const auto& [kind, bound] : tolerance.terms) {
    if (bound < 0 || !std::isfinite(bound)) {
      array.fail(fmt::format("has a tolerance of {}, but a tolerance must be finite and not negative", bound));
    }
    if (kind == Tolerance::Kind::l2) {
      l2_ = l2_.value_or(0) + bound;
    } else {
      bounds[static_cast<std::size_t>(kind)] += bound;
    }
  }
  if (bounds.size() > 1) {
    // A mixed tolerance has no unit of its own, so each error is measured as a fraction of what its element is allowed.
    per_element_ = {.metric = "max_over_tolerance", .limit = 1};
    for (const auto& [kind, bound] : bounds) weights_.at(kind) = bound;
    return;
  }
  constexpr std::array metrics{"max_abs", "max_rel", "max_ulp"};
  const auto kind = bounds.empty() ? 0 : bounds.begin()->first;
  weights_.at(kind) = 1;
  if (!bounds.empty()) per_element_ = {.metric = metrics.at(kind), .limit = bounds[kind]};
}

double Expectation::scaled_error(long double error, Number expected) const {
  if (error == 0) return 0;
  if (!std::isfinite(error)) return HUGE_VAL;
  const auto [constant, per_size, per_ulp] = weights_;
  const auto size = magnitude(expected);
  const auto unit = constant + per_size * size + (per_ulp == 0 ? 0 : per_ulp * spacing(comparands_.format, size));
  return static_cast<double>(error / unit);
}

Expectation::Sums Expectation::measure(const void* output, const detail::Values& reference) const {
  // The cost of a reference is unknown. This guess gives threads to any output of more than a few hundred elements.
  constexpr std::uint64_t element_cost = 256;
  Sums total;
  std::mutex merging;
  parallel_for(array_.count, element_cost, [&](std::uint64_t begin, std::uint64_t end) {
    Sums part;
    for (auto i = begin; i < end; ++i) {
      const auto expected = reference(i);
      if (!is_finite(expected)) array_.fail(fmt::format("has a reference that is NaN or infinite at element {}", i));
      const auto error = comparands_.load(output, i) - expected;
      const auto scaled = scaled_error(magnitude(error), expected);
      part.merge({dot(error, error), dot(expected, expected), dot(error, expected), scaled, i});
    }
    const std::scoped_lock lock(merging);
    total.merge(part);
  });
  return total;
}

Verification Expectation::verify(std::span<const std::byte> output, Seed seed) {
  const auto reference = comparands_.reference(array_);
  const auto sums = measure(output.data(), reference);
  Verification result;
  if (per_element_) result.checks.push_back({per_element_->metric, sums.worst, per_element_->limit});
  if (l2_) result.checks.push_back({"l2", sums.l2(), *l2_});
  const auto hash = HostSpace().hash(output)();
  if (std::ranges::all_of(result.checks, passes)) {
    passed_ = {.seed = seed, .hash = hash};
  } else if (passed_ && passed_->seed != seed && passed_->hash == hash) {
    add_diagnosis(result, "the output is stale: it is the result for the previous input");
  } else {
    add_diagnosis(result, diagnose(output, reference, sums));
  }
  return result;
}

std::string Expectation::diagnose(std::span<const std::byte> output, const detail::Values& reference,
                                  const Sums& sums) const {
  const auto count = static_cast<double>(array_.count);
  const auto allowed_rms = l2_ ? *l2_ * static_cast<double>(std::sqrt(sums.reference_squares / count)) : HUGE_VAL;
  // The largest of n normal errors is about sqrt(2 ln n) standard deviations; the 4 is room for small n.
  const auto allowed_max = allowed_rms * std::sqrt(2 * std::log(count) + 4);
  const auto& format = comparands_.format;
  Diagnoser diagnoser(
      {.elements = array_.count, .digits = format.digits, .l2 = sums.l2(), .allowed_rms_error = allowed_rms});
  const auto element_bytes = output.size() / array_.count;
  const auto* input = static_cast<const std::byte*>(array_.filled);  // not null for an array that is used in place
  for (std::size_t i = 0; i < array_.count; ++i) {
    const auto found = comparands_.load(output.data(), i);
    const auto expected = reference(i);
    const auto error = magnitude(found - expected);
    bool untouched = true;
    for (auto at = i * element_bytes; at < (i + 1) * element_bytes; ++at) {
      untouched = untouched && output[at] == (input == nullptr ? poison_bytes.even : input[at]);
    }
    const bool within = !per_element_ || scaled_error(error, expected) <= per_element_->limit;
    diagnoser.add({within && error <= allowed_max, is_finite(found), untouched, static_cast<double>(error * error)});
  }
  if (diagnoser.has_missing_values()) return diagnoser.text();
  // A least-squares fit. It must explain 99.9% of the squared error, in too many elements for that to be chance.
  const auto excess = sums.error_dot_reference / sums.reference_squares;
  const bool scaled = excess * sums.error_dot_reference > 0.999 * sums.error_squares && std::abs(excess) > 1e-5;
  if (scaled && diagnoser.wrong_elements() >= 8 && diagnoser.wrong_elements() > array_.count / 2) {
    return fmt::format("the output is the reference scaled by {:.6g}", 1 + excess);
  }
  return fmt::format("{} (element {} is {}, expected {})", diagnoser.text(), sums.worst_index,
                     number_text(comparands_.load(output.data(), sums.worst_index), format),
                     number_text(reference(sums.worst_index), format));
}

}  // namespace gpuqual
