#pragma once

#include <cstdint>
#include <vector>

#include "analysis/compare/comparison.hpp"

// Decides what to advise about a change of software. The advice never affects the verdict or the exit status.
namespace gpuqual {

enum class Decision : std::uint8_t {
  adopt,
  adopt_if_tolerable,  ///< There are regressions, but no result became wrong and every new failure is understood.
  hold_back,
  undecided,
};

/// Why a change is to be held back.
enum class Obstacle : std::uint8_t {
  none,
  serious_failures,    ///< Cases newly give bad data, crash or hang.
  other_problems,      ///< A run as a whole failed or is incomplete, so it may hide more.
  unchecked_cases,     ///< Cases that ran before are skipped or missing.
  unexplained_errors,  ///< Cases newly fail in a milder way, and no known issue says which calls are affected.
  old_failures,        ///< Cases fail in both runs, and no known issue explains them.
};

struct Advice {
  Decision decision = Decision::undecided;
  Obstacle obstacle = Obstacle::none;
  FindingList evidence;  ///< The findings that make up the obstacle.
};

/// `findings` are those behind the verdict, which may be that of a fleet.
Advice advice_from(const Verdict& verdict, const FindingList& findings);

Decision decision_on(const Comparison& comparison);

/// True if the reason is only that times are too noisy to judge.
bool is_about_noise(const Reason& reason);

/// True if the findings do not account for the reason, and it could hide a failure.
bool is_other_problem(const Reason& reason);

/// Counts the cases that gave bad data without any error in the earlier run, and no longer do.
std::size_t silent_faults_ended(const FindingList& findings);

}  // namespace gpuqual
