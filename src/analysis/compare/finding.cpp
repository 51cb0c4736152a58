#include "analysis/compare/finding.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <tuple>

#include "core/text.hpp"

namespace gpuqual {
namespace {

struct Wording {
  std::string_view name;
  std::string_view title;
};

constexpr std::array<Wording, static_cast<std::size_t>(Kind::smaller_error) + 1> wordings{{
    {"wrong", "Became wrong"},
    {"crashed", "Crashed or met an error"},
    {"hung", "Hung"},
    {"still_failing", "Still failing"},
    {"known", "Became a known issue"},
    {"skipped", "Became skipped"},
    {"vanished", "Vanished"},
    {"slower", "Slower"},
    {"slower_planning", "Slower planning, warm kernel cache"},
    {"slower_first_plan", "Slower planning, empty kernel cache"},
    {"memory", "More peak memory"},
    {"leak", "New or larger leak"},
    {"error_growth", "Larger error, within its limit"},
    {"inconclusive", "Inconclusive"},
    {"inconclusive_planning", "Inconclusive planning"},
    {"behaviour", "Changed behaviour that nothing promises"},
    {"fixed", "Now passing"},
    {"faster", "Faster"},
    {"faster_planning", "Faster planning, warm kernel cache"},
    {"faster_first_plan", "Faster planning, empty kernel cache"},
    {"less_memory", "Less peak memory"},
    {"smaller_leak", "Smaller leak, or none"},
    {"smaller_error", "Smaller error"},
}};

/// The larger the more it matters, among findings of one kind.
double size_of(const Finding& finding) {
  if (finding.grown_bytes) return std::abs(*finding.grown_bytes);
  if (!finding.ratio) return HUGE_VAL;
  return is_improvement(finding.kind) ? -*finding.ratio : *finding.ratio;
}

auto rank_of(const Finding& one) {
  return std::tuple<const std::string&, Kind, std::string_view, double>(one.accepted, one.kind, one.context,
                                                                        -size_of(one));
}

}  // namespace

bool comes_before(const Finding& a, const Finding& b) { return rank_of(a) < rank_of(b); }

std::string_view name_of(Kind kind) { return wordings.at(static_cast<std::size_t>(kind)).name; }

std::string words_for(Kind kind) { return replace_all(std::string(name_of(kind)), "_", " "); }

std::string_view title_of(Kind kind) { return wordings.at(static_cast<std::size_t>(kind)).title; }

std::vector<Kind> regression_kinds() {
  std::vector<Kind> kinds;
  for (int index = 0; is_regression(static_cast<Kind>(index)); ++index) kinds.push_back(static_cast<Kind>(index));
  return kinds;
}

std::string change_text(double ratio) {
  return ratio >= 2 ? fmt::format("{:.1f}x", ratio) : fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

}  // namespace gpuqual
