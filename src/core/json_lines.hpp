#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/protocol.hpp"
#include "core/run.hpp"

// Records and worker replies as lines of JSON, without the line end. Decoding ignores unknown fields, and throws
// UsageError for a line that it cannot read.
namespace gpuqual {

std::string encode(const RunHeader& header);
std::string encode(const Entry& entry);
std::string encode(const Reply& reply);

RunHeader decode_header(std::string_view line);
/// Empty for a type of line that this version does not know.
std::optional<Entry> decode_entry(std::string_view line);
Reply decode_reply(std::string_view line);

}  // namespace gpuqual
