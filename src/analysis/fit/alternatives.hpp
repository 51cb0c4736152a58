#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fit/need.hpp"

namespace gpuqual::fit {

enum class Change : std::uint8_t { padded, cropped, inplace, batch, budget, staged, method };

struct Alternative {
  Change change = Change::method;
  Need need;
  std::uint64_t calls = 1;  ///< How many of it do the work of the case that was asked about.

  [[nodiscard]] bool changes_size() const { return change == Change::padded || change == Change::cropped; }
};

/// Other ways to do the work of `subject`, or nearly that work, as far as its family has them and their data fits.
std::vector<Alternative> alternatives_to(const Need& subject, FitChecker& checker);

/// What `subject` costs as a multiple of an alternative: for each element if the size differs, and otherwise for the
/// whole work. What was not measured in both is empty.
struct Ratios {
  std::optional<double> memory;
  std::optional<double> time;
};

Ratios ratios_of(const Need& subject, const Alternative& other);

/// It may fit where the subject does not, or it is measurably cheaper.
bool does_better(const Alternative& other, const Need& subject);

}  // namespace gpuqual::fit
