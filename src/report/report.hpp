#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "analysis/run_set/run_set.hpp"
#include "report/document.hpp"
#include "report/presentation.hpp"
#include "report/table.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// Returns printable text without trailing spaces, followed by a newline.
std::string line_of(std::string_view text);
/// Returns the line of headings and then the rows, with the columns aligned.
std::vector<std::string> aligned_lines(const Table& table);
/// Renders a table with its legend and a final empty line. Returns "" if the table has no rows.
std::string table_text(const Table& table);

/// Describes the machine in aligned lines of text.
std::string machine_text(const Machine& machine);

/// Returns a run's terminal output: the summary, the problems, the table of a small run, and last the verdict's line.
std::string terminal_report(const RunResult& run, const Verdict& verdict, const Presentation& presentation = {});

/// Renders as much of the sections as the verbosity asks for, and last the verdict's line.
std::string terminal_report(const std::vector<Section>& sections, const VerdictText& verdict,
                            const Presentation& presentation);

/// Renders the text, lists and tables of some sections for the terminal, even those that are folded.
std::string terminal_text(const std::vector<Section>& sections, const Terminal& terminal = {});

/// Returns the verdict's line, with its first word in colour. It is never wrapped, so that scripts can read it.
std::string verdict_line(const VerdictText& verdict, const Terminal& terminal);

/// Writes summary.md, results.csv, junit.xml, benchmark.json and report.html, each atomically. Throws Error on failure.
void write_reports(const RunResult& run, const std::filesystem::path& directory, Privacy privacy = Privacy::hide);

enum class ReportFormat : std::uint8_t { html, markdown, csv };

/// Writes the report of a set of runs with `write_output`, and returns the file to open first.
std::filesystem::path write_report(const RunSet& run_set, const std::set<ReportFormat>& forms,
                                   const std::filesystem::path& directory);

}  // namespace gpuqual
