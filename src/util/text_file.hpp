#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace gpuqual {

/// A file that a person saved, as UTF-8 with "\n" line ends and no byte-order mark. Throws UsageError if it cannot be
/// read, is not text, or is larger than 64 MiB.
std::string read_text_file(const std::filesystem::path& file);

/// Visits each line that is neither blank nor a comment, trimmed, with its place as in "issues.txt:7". That place goes
/// before the message of a UsageError. Only whole lines are comments, since text such as "owner/repo#12" holds the
/// sign.
void for_each_line(std::string_view name, std::string_view text,
                   const std::function<void(std::string_view line, const std::string& place)>& visit);

}  // namespace gpuqual
