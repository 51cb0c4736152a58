#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "report/document.hpp"

namespace gpuqual {

/// Whether each HTML page has its own file, or all pages share one.
enum class Binding : std::uint8_t { files, one_file };

/// Renders a page's title and sections as HTML, for a <body> that has the site's style sheet and scripts.
std::string html_of(const Page& page, Binding binding);

/// Returns the `href` of a link.
std::string address_of(const Link& link, Binding binding);

}  // namespace gpuqual
