#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "results/protocol.hpp"
#include "results/run.hpp"

// Records and worker replies as lines of JSON, without the line end. Decoding ignores unknown fields, and throws
// UsageError for a line that it cannot read.
namespace gpuqual {

/// How much of a result to decode. With `figures`, a round that passed loses its checks and has the median of its
/// samples as its only one, and their mean in `mean_ms`, unless any is negative or not finite; and a check that passed
/// keeps one result for each metric, and loses its observations unless a comparison or a report looks at one.
enum class Keep : std::uint8_t { everything, figures };

std::string encode(const RunHeader& header);
std::string encode(const Entry& entry);
std::string encode(const Reply& reply);

RunHeader decode_header(std::string_view line);
/// Empty for a type of line that this version does not know.
std::optional<Entry> decode_entry(std::string_view line, Keep keep = Keep::everything);
Reply decode_reply(std::string_view line);

/// The memory that the items of all its arrays and maps take, without the text that they point to.
std::size_t item_bytes(const RunHeader& header);
std::size_t item_bytes(const Entry& entry);

}  // namespace gpuqual
