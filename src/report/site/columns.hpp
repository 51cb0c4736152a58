#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/case_result.hpp"
#include "report/table.hpp"

namespace gpuqual {

enum class Topic : std::uint8_t { speed, memory, error, throughput };

/// A value that a report shows for every case in every run.
struct ResultColumn {
  std::string_view heading;
  Topic topic;
  std::string (*cell)(const CaseResult&);
  std::string_view meaning;
  Column::Style style = Column::Style::number;
};

std::span<const ResultColumn> result_columns();
/// A column with that heading must exist.
const ResultColumn& result_column(std::string_view heading);

Tone tone_of(const CaseResult& one);
/// Returns the outcome and the start of the reason, short enough for a table cell.
std::string outcome_with_reason(const CaseResult& one);
inline constexpr std::size_t cell_reason_bytes = 90;

}  // namespace gpuqual
