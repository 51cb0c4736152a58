#pragma once

#include <string>
#include <string_view>

#include "report/document.hpp"

namespace gpuqual {

/// In GitHub's dialect.
std::string markdown_of(const Page& page);

/// Where the Markdown expects a page and a plot.
std::string markdown_file(std::string_view page_name);
std::string plot_file(const Plot& plot);

}  // namespace gpuqual
