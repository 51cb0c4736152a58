#pragma once

#include <string>
#include <string_view>

// Any bytes as one line of text that its reader takes for nothing but text.
namespace gpuqual {

/// For XML and HTML, in an element or in a quoted attribute.
std::string markup_text(std::string_view text);
void append_markup(std::string& markup, std::string_view text);
/// In quotes, and safe within a script element. The text must be valid UTF-8, without control characters other than
/// tabs and line ends.
std::string json_string(std::string_view text);
/// For a paragraph, a list item or a table cell.
std::string markdown_text(std::string_view text);
/// A whole field. One that a spreadsheet would read as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

}  // namespace gpuqual
