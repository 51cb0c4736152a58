#pragma once

#include <string>
#include <string_view>

#include "report/document.hpp"

namespace gpuqual {

/// Renders a page as GitHub-flavoured Markdown.
std::string markdown_of(const Page& page);

/// These two return the relative paths at which the Markdown links to a page and to a plot.
std::string markdown_file(std::string_view page_name);
std::string plot_file(const Plot& plot);

}  // namespace gpuqual
