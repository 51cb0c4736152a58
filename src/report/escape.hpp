#pragma once

#include <string>
#include <string_view>

// These functions turn arbitrary bytes into one line of text that the target format cannot mistake for markup.
namespace gpuqual {

/// Escapes text for XML or HTML, in an element or in a quoted attribute.
std::string markup_text(std::string_view text);
void append_markup(std::string& markup, std::string_view text);
/// Returns a quoted JSON string that is safe inside a <script> element. The text must be valid UTF-8, without control
/// characters other than tabs and newlines.
std::string json_string(std::string_view text);
/// Escapes text for a Markdown paragraph, list item or table cell.
std::string markdown_text(std::string_view text);
/// Returns a complete CSV field. Text that a spreadsheet would read as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

}  // namespace gpuqual
