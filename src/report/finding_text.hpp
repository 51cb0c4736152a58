#pragma once

#include <string>
#include <string_view>

#include "analysis/compare/finding.hpp"
#include "analysis/redactor.hpp"

namespace gpuqual {

/// The kind in a sentence.
std::string words_for(FindingKind kind);
/// The kind as a heading.
std::string_view title_of(FindingKind kind);
/// Empty for `none`.
std::string_view context_text(FindingContext context);

/// "+5.2%", or "3.1x" from twice on.
std::string change_text(double ratio);

/// What changed, with its figures.
std::string detail_of(const Finding& finding);
/// Its case and its detail, on a line of limited length.
std::string finding_line(const Finding& finding, const Redactor& redactor);
/// The heading of the list that it stands in.
std::string heading_of(const Finding& finding, const Redactor& redactor);

}  // namespace gpuqual
