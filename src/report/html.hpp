#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "report/document.hpp"

namespace gpuqual {

/// Whether each page has a file of its own, or all share one.
enum class Binding : std::uint8_t { files, one_file };

/// The page's title and sections, to go into a body that has the site's style and scripts.
std::string html_of(const Page& page, Binding binding);

/// For an `href`.
std::string address_of(const Link& link, Binding binding);

}  // namespace gpuqual
