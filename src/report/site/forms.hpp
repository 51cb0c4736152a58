#pragma once

#include <cstdint>
#include <filesystem>
#include <set>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

enum class Form : std::uint8_t { html, markdown, csv };

/// Writes the report of a set of runs with `write_output`, and returns the file to open first.
std::filesystem::path write_report(const RunSet& run_set, const std::set<Form>& forms,
                                   const std::filesystem::path& directory);

}  // namespace gpuqual
