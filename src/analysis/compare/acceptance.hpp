#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/amount.hpp"
#include "analysis/compare/finding.hpp"
#include "analysis/id_pattern.hpp"

namespace gpuqual {

/// A change that someone has reviewed: one line of `PATTERN KIND BOUND REASON`.
struct Acceptance {
  std::string origin;  ///< "accepted.txt:7"
  IdPattern pattern;
  FindingKind kind;
  std::optional<Amount> bound;  ///< Empty for "any".
  std::string reason;
};

/// Throws UsageError, with the file and line, for one that is malformed.
std::vector<Acceptance> read_acceptances(const std::string& name, std::string_view text);
std::vector<Acceptance> read_acceptance_files(const std::vector<std::string>& files);

/// An entry that matches no finding, or whose bound is too small for some.
struct IdleAcceptance {
  std::string origin;
  std::size_t exceeding = 0;  ///< How many findings go beyond its bound.
};

/// Gives a reason to each finding that an entry covers. An inconclusive time is covered if its whole interval is.
std::vector<IdleAcceptance> accept(const std::vector<Acceptance>& entries, std::vector<Finding>& findings);

}  // namespace gpuqual
