#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gpuqual {

/// Receives a pattern or a directive, and its origin, such as "sizes.txt:7: ".
using VisitEntry = std::function<void(const std::string& entry, const std::string& origin)>;

/// Visits, in order, the entries of a suite: a list of patterns, or tables with headers. Throws UsageError for a line
/// that is wrong or ambiguous. Every UsageError, also one from `visit`, starts with the line's origin.
void for_each_entry(std::string_view name, std::string_view text, const VisitEntry& visit);

}  // namespace gpuqual
