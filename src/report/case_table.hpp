#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/case_result.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// Each level has the columns of those before it.
enum class Detail : std::uint8_t { least, narrow, wide, all };

/// The timed cases and those that went wrong, or every case of a small run. It has no empty column.
Table case_table(const CaseResults& cases, Detail detail, std::size_t most_rows);

}  // namespace gpuqual
