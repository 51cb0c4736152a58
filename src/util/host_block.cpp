#include "util/host_block.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "util/text.hpp"

namespace gpuqual {

Block allocate_host_block(std::size_t bytes) {
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) {
    throw HostOutOfMemory(
        fmt::format("allocating {} on the host failed: {}", format_bytes(bytes), system_error_text()));
  }
  madvise(address, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(address), [bytes](std::byte* block) { munmap(block, bytes); }};
}

}  // namespace gpuqual
