#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/run_set/run_set.hpp"
#include "report/table.hpp"

namespace gpuqual {

enum class Topic : std::uint8_t { speed, memory, error, throughput };

/// A value that a report shows for every case in every run.
struct ResultColumn {
  std::string_view heading;
  Topic topic;
  std::string (*cell)(const CaseInRun&);  ///< The run must have the case.
  std::string_view meaning;
  Column::Style style = Column::Style::number;
};

std::span<const ResultColumn> result_columns();
/// A column with that heading must exist.
const ResultColumn& result_column(std::string_view heading);

Tone tone_of(const CaseResult& one);
/// Returns the outcome and its `short_reason`.
std::string outcome_with_reason(const CaseResult& one);

}  // namespace gpuqual
