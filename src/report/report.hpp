#pragma once

#include <filesystem>
#include <string>

#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "report/document.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// The machine as aligned lines of text.
std::string machine_text(const Machine& machine);

/// The table, what went wrong with the commands that repeat it, the notes, and last the one-line verdict.
std::string terminal_report(const RunResult& run, const Verdict& verdict);

/// Their paragraphs, lists and tables.
std::string terminal_text(const std::vector<Section>& sections);

/// Writes summary.md, results.csv, junit.xml, benchmark.json and report.html, each whole or not at all. Throws Error
/// if it cannot.
void write_reports(const RunResult& run, const std::filesystem::path& directory, Privacy privacy = Privacy::hide);

}  // namespace gpuqual
