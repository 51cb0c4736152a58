#pragma once

#include <string>
#include <vector>

#include "report/site/output.hpp"
#include "report/site/pages.hpp"

// Packages a report as HTML that needs neither a server nor a network.
namespace gpuqual {

/// Returns a file for each page, plus the style sheet, the script and the data. They point into both arguments.
std::vector<OutputFile> site_files(const Contents& contents, const std::vector<Page>& pages);

/// Returns the whole report, with its style sheet, script and data, as one HTML file.
std::string single_file(const Contents& contents);

/// Returns a single page as an HTML file without scripts.
std::string plain_file(const Page& page);

}  // namespace gpuqual
