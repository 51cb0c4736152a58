#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/case_result.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// How many columns a table has. Each level includes the columns of the levels before it.
enum class Detail : std::uint8_t { least, narrow, wide, all };

/// Tabulates the timed cases and those that went wrong, or every case of a small run. Empty columns are dropped.
Table case_table(const CaseResults& cases, Detail detail, std::size_t max_rows);

}  // namespace gpuqual
