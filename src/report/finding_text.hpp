#pragma once

#include <string>
#include <string_view>

#include "analysis/compare/finding.hpp"
#include "analysis/redactor.hpp"

namespace gpuqual {

/// Returns the kind's name for use inside a sentence.
std::string words_for(FindingKind kind);
/// Returns the kind's name as a heading.
std::string_view title_of(FindingKind kind);
/// Returns "" for `FindingContext::none`.
std::string_view context_text(FindingContext context);

/// Formats a ratio as "+5.2%", or as "3.1x" if it is 2 or more.
std::string change_text(double ratio);
/// Like `change_text`, with only the digits that a decision needs: "+5%", "3.1x" or "150x".
std::string rounded_change_text(double ratio);
std::string bytes_text(double bytes);

/// Describes what changed, with the values before and after.
std::string detail_of(const Finding& finding);
/// Returns the finding's case id and detail, redacted and cut to a limited length.
std::string finding_line(const Finding& finding, const Redactor& redactor);
/// Returns the heading of the list that the finding belongs in.
std::string heading_of(const Finding& finding, const Redactor& redactor);

}  // namespace gpuqual
