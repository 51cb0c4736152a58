#include "harness/host_memory.hpp"

#include <charconv>
#include <string>
#include <string_view>

#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// The sum over all lines such as "Anonymous:  12 kB", for a `key` such as "\nAnonymous:". Empty if there is none.
std::optional<std::uint64_t> sum_of_field(std::string_view text, std::string_view key) {
  std::optional<std::uint64_t> bytes;
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const auto value = text.substr(at + key.size());
    bytes = bytes.value_or(0) + parse_unsigned(trim(value.substr(0, value.find("kB")))).value_or(0) * kibibyte;
  }
  return bytes;
}

/// The CUDA driver takes pinned memory as shared anonymous mappings, which the kernel lists under the name /dev/zero.
/// RssShmem would count them too, but also the pages of any library that lies on a tmpfs.
std::uint64_t pinned_bytes(std::string_view mappings) {
  constexpr std::string_view name = " /dev/zero (deleted)\n";
  constexpr int hexadecimal = 16;
  std::uint64_t bytes = 0;
  for (auto at = mappings.find(name); at != std::string_view::npos; at = mappings.find(name, at + 1)) {
    const auto previous_end = mappings.rfind('\n', at);
    const auto* line = mappings.data() + (previous_end == std::string_view::npos ? 0 : previous_end + 1);
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    const auto* dash = std::from_chars(line, &mappings[at], begin, hexadecimal).ptr;
    if (*dash == '-') std::from_chars(dash + 1, &mappings[at], end, hexadecimal);
    if (end > begin) bytes += end - begin;
  }
  return bytes;
}

}  // namespace

std::optional<std::uint64_t> resident_host_bytes(const std::filesystem::path& root) {
  const auto self = root / "proc/self";
  const auto status = read_if_present(self / "status");
  if (const auto anonymous_bytes = sum_of_field(status, "\nRssAnon:")) {
    const auto swapped_bytes = sum_of_field(status, "\nVmSwap:").value_or(0);
    return *anonymous_bytes + swapped_bytes + pinned_bytes(read_if_present(self / "maps"));
  }
  // gVisor gives the figure only for each mapping, which takes longer to read.
  const auto mappings = read_if_present(self / "smaps");
  const auto anonymous_bytes = sum_of_field(mappings, "\nAnonymous:");
  if (!anonymous_bytes) return std::nullopt;
  return *anonymous_bytes + pinned_bytes(mappings);
}

}  // namespace gpuqual
