#include "analysis/compare/finding.hpp"

#include <cmath>
#include <tuple>

#include "analysis/ranges.hpp"
#include "analysis/symptom.hpp"

namespace gpuqual {
namespace {

/// Ranks findings of the same kind: a larger value matters more.
double magnitude_of(const Finding& finding) {
  if (const auto bytes = finding.grown_bytes()) return std::abs(*bytes);
  if (!finding.ratio || std::isnan(*finding.ratio)) return HUGE_VAL;
  return is_improvement(finding.kind) ? -*finding.ratio : *finding.ratio;
}

auto rank_of(const Finding& one) {
  return std::tuple<const std::string&, FindingKind, FindingContext, double>(one.accepted, one.kind, one.context,
                                                                             -magnitude_of(one));
}

}  // namespace

std::optional<double> Finding::grown_bytes() const {
  return memory != MemoryKind::none && after ? std::optional(*after - before) : std::nullopt;
}

FindingList pointers_to(const std::vector<Finding>& findings) {
  return map_to_vector(findings, [](const Finding& one) { return &one; });
}

bool comes_before(const Finding& a, const Finding& b) { return rank_of(a) < rank_of(b); }

bool is_worse(const Finding& a, const Finding& b) {
  const auto severity_of = [](const Finding& one) {
    const auto* after = one.pair.after;
    return std::tuple(one.accepted.empty(), after == nullptr ? 0 : severity_of_symptom(*after), magnitude_of(one));
  };
  return severity_of(a) > severity_of(b);
}

}  // namespace gpuqual
