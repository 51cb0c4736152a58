#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gpuqual {

/// Takes a pattern or a directive, with its origin as in "sizes.txt:7: ".
using VisitEntry = std::function<void(const std::string& entry, const std::string& origin)>;

/// Visits what a suite asks for, in order, be it a list of patterns or a table with a header. Throws UsageError, with
/// the origin, for a line that is wrong or has two readings, and puts the origin before any that `visit` throws.
void for_each_entry(std::string_view name, std::string_view text, const VisitEntry& visit);

}  // namespace gpuqual
