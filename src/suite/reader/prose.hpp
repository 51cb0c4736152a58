#pragma once

#include <string>
#include <string_view>

namespace gpuqual {

/// Three letters or more, in lower case, and nothing else.
bool is_word(std::string_view text);

/// The text with blanks for what has digits and is no size: dates, times of day, "1D" to "3D" and, beside a word,
/// years, versions and names such as "H100".
std::string without_labels(std::string_view text);

/// Whether the text reads as a title or a note, and not as a mistyped size or id: it does not start with a number, and
/// has at least as many words as numbers.
bool is_prose(std::string_view text);

}  // namespace gpuqual
