#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/fit/need.hpp"

namespace gpuqual::fit {

/// How the search for the largest case of a kind went.
struct Largest {
  std::string varied;              ///< "length", "side", or the option that counts the members.
  std::uint64_t most_by_data = 0;  ///< The data alone of any larger one is too much.
  std::uint64_t value = 0;         ///< The largest that was found to fit; 0 if none was.
  std::uint64_t tried = 0;
  std::uint64_t untried = 0;  ///< Of those above `value`, up to `most_by_data`: not tried, or not settled.
  bool by_bisection = false;  ///< Those were passed over in the belief that need grows steadily.
  std::string fault;          ///< The first case that went wrong for another reason than memory, and how.
};

struct Found {
  Largest search;
  std::optional<Need> need;
};

/// Varies the batch if `id` names one, and otherwise all axes together. Throws UsageError if it has neither, or if the
/// gauge has no room to hold cases against. `subject` describes `id`.
Found find_largest(const std::string& id, const Description& subject, FitChecker& checker);

}  // namespace gpuqual::fit
