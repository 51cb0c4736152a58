#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"
#include "analysis/compare/finding.hpp"
#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

/// A trait of a case, worded as part of a phrase such as "f64 fft cases with a prime factor over 127".
struct Label {
  enum class Place : std::uint8_t { before_noun, after_noun };

  Place place = Place::before_noun;
  std::string words;

  auto operator<=>(const Label&) const = default;
};

using Labels = std::vector<Label>;

Labels labels_of(const CaseTraits& traits);

/// Findings with the same kind, context and acceptance, whose cases have some traits in common.
struct Group {
  std::string title;  ///< Such as "all 14 f64 fft cases with a prime factor over 127". Empty for one finding.
  std::vector<std::size_t> members;  ///< Indices into the findings, in ascending order.
  bool is_rest = false;              ///< True for the findings of a family that fit no other group.
};

/// Puts each finding in exactly one group. `findings` must be sorted by `comes_before`, and the groups keep that order.
std::vector<Group> group_findings(const std::vector<Finding>& findings, const RunPair& runs);

}  // namespace gpuqual
