#pragma once

#include <string>

#include "analysis/verdict.hpp"
#include "report/summary/software.hpp"
#include "report/summary/tallies.hpp"

namespace gpuqual {

inline constexpr const char* known_bug_remedy =
    "Avoid the calls below, or find a release without the bug with gpuqual bisect.";

/// Says whether to adopt a change of software, and why. `verdict` has the reasons of the whole comparison.
/// `later_is_steady` is false if the later run's times are too noisy for a baseline.
std::string advice_on(const Verdict& verdict, const Tally& tally, const SoftwareChange& change, bool later_is_steady);

/// Returns a space and a sentence on the silent faults that a change removes, or "" if it removes none.
std::string benefit_sentence(const FindingList& findings);

/// Says how to obtain a verdict, for a run or a comparison that has none.
std::string advice_without_verdict(const Verdict& verdict);

}  // namespace gpuqual
