#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuqual {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

/// The step in which the driver takes memory from the GPU.
inline constexpr std::uint64_t granule_bytes = 2 * mebibyte;

constexpr std::uint64_t in_whole_granules(std::uint64_t bytes) {
  return (bytes + granule_bytes - 1) / granule_bytes * granule_bytes;
}

/// A plain decimal above 0, and whatever follows it.
struct Quantity {
  double number = 0;
  std::string unit;  ///< In lower case.
};

std::optional<Quantity> read_quantity(std::string_view text);

/// Whether `text` is such as "G", "gb" or "GiB". As on a GPU's box, each of those is 2^30 bytes.
bool is_memory_unit(std::string_view text);

struct MemorySize {
  double bytes = 0;
  bool has_unit = false;
};

/// Reads a size such as "2G", "1,5 GB" or "4096", wherever a user writes one. Empty for what is no size. Throws
/// UsageError if a comma could mark either thousands or decimals.
std::optional<MemorySize> parse_memory_size(std::string_view text);
/// The value of `--memory`. Throws UsageError for what is no size.
std::uint64_t read_memory_size(std::string_view text);
/// One word that `read_memory_size` reads back exactly.
std::string memory_size_word(std::uint64_t bytes);

}  // namespace gpuqual
