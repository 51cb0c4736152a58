#include "core/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace gpuqual {
namespace {

double share_of_limit(const Check& check) {
  if (passes(check)) return check.limit > 0 ? std::abs(check.value) / check.limit : -1;
  const double share = std::abs(check.value) / check.limit;
  return share > 1 ? share : std::numeric_limits<double>::infinity();
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array names{"passed", "failed", "error", "skipped", "known"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(Cause cause) {
  constexpr std::array names{"", "no_gpu", "too_large", "busy", "unsupported", "call", "crash", "timeout"};
  return names.at(static_cast<std::size_t>(cause));
}

Status judge(const std::vector<Check>& checks) {
  std::vector<std::string> misses;
  for (const auto& check : checks) {
    if (passes(check)) continue;
    misses.push_back(fmt::format("{} is {:.3g} against a limit of {:.3g} in execution {}", check.metric, check.value,
                                 check.limit, check.execution));
  }
  if (misses.empty()) return {.outcome = Outcome::passed};
  return {.outcome = Outcome::failed, .reason = fmt::format("{}", fmt::join(misses, "; "))};
}

Status error_status(const std::exception& error) {
  return {.outcome = Outcome::error, .cause = Cause::call, .reason = error.what()};
}

const Check* nearest_to_limit(const std::vector<Check>& checks) {
  return checks.empty() ? nullptr : &*std::ranges::max_element(checks, {}, share_of_limit);
}

}  // namespace gpuqual
