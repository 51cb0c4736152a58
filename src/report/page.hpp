#pragma once

#include <string>
#include <vector>

#include "analysis/verdict.hpp"
#include "report/problems.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// What summary.md and report.html both say. People publish these, so it names neither the host nor the card's UUID.
struct Page {
  std::string title;
  Verdict verdict;
  std::vector<ProblemList> problems;
  Table cases;
  Table machine;
};

Page page_of(const Run& run, const std::vector<Figures>& cases, const Verdict& verdict);

std::string markdown_page(const Page& page);
/// Needs no other file and runs no script.
std::string html_page(const Page& page);

}  // namespace gpuqual
