#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/fit/need.hpp"
#include "gpuqual/fit_options.hpp"

namespace gpuqual::fit {

enum class Change : std::uint8_t { padded, cropped, inplace, batch, budget, staged, method };

struct Alternative {
  Change change = Change::method;
  Need need;
  std::uint64_t calls = 1;  ///< The number of calls that it takes to do the work of the original case.

  [[nodiscard]] bool changes_size() const { return change == Change::padded || change == Change::cropped; }
};

/// Measures the cases that `options` lead to, and nearby sizes with fast factors. Skips those whose data does not fit.
std::vector<Alternative> alternatives_to(const Need& subject, const FitOptions& options, FitChecker& checker);

/// The cost of the original case divided by that of an alternative: per element if their sizes differ, and otherwise
/// for the whole work. A ratio is empty unless both cases were measured.
struct Ratios {
  std::optional<double> memory;
  std::optional<double> time;
};

Ratios ratios_of(const Need& subject, const Alternative& other);

/// True if `other` may fit where `subject` does not, or takes measurably less memory or time.
bool does_better(const Alternative& other, const Need& subject);

}  // namespace gpuqual::fit
