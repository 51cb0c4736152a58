#pragma once

#include <string>
#include <vector>

#include "report/site/contents.hpp"
#include "report/site/output.hpp"

// A report as HTML, which needs neither a server nor a network.
namespace gpuqual {

/// A file for each page, and beside them the style, the script and the data. They point into both arguments.
std::vector<OutputFile> site_files(const Contents& contents, const std::vector<Page>& pages);

/// All of that in one file.
std::string single_file(const Contents& contents);

/// One page by itself, without scripts.
std::string plain_file(const Page& page);

}  // namespace gpuqual
