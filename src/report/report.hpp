#pragma once

#include <filesystem>
#include <string>

#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "report/document.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// Describes the machine in aligned lines of text.
std::string machine_text(const Machine& machine);

/// Returns a run's terminal output: the table, the problems with their repeat commands, the notes and last the verdict.
std::string terminal_report(const RunResult& run, const Verdict& verdict);

/// Renders the paragraphs, lists and tables of some sections for the terminal.
std::string terminal_text(const std::vector<Section>& sections);

/// Writes summary.md, results.csv, junit.xml, benchmark.json and report.html, each atomically. Throws Error on failure.
void write_reports(const RunResult& run, const std::filesystem::path& directory, Privacy privacy = Privacy::hide);

}  // namespace gpuqual
