#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// The hidden first argument with which the completion scripts call gpuqual.
inline constexpr std::string_view complete_argument = "__complete";

/// Says how the last of `words`, which are the arguments up to the cursor, can be completed. The first line is "files",
/// "directories" or "none", for the paths that the shell should add. Each other line is a word, a tab and a
/// description.
std::string completions_of(std::vector<std::string> words);

}  // namespace gpuqual
