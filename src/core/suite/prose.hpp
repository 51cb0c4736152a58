#pragma once

#include <string>
#include <string_view>

namespace gpuqual {

/// The text with blanks for its dates, its times of day and "1D" to "3D", whose digits are no sizes.
std::string without_dates(std::string_view text);

/// Whether the text reads as a title or a note, and not as a mistyped size or id: it does not start with a number, and
/// has at least as many words as numbers.
bool is_prose(std::string_view text);

}  // namespace gpuqual
