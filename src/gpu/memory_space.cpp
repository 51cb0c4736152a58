#include "gpu/memory_space.hpp"

#include <algorithm>
#include <atomic>

#include "core/parallel.hpp"

namespace gpuqual {

Block HostSpace::allocate(std::size_t bytes) { return allocate_host_block(bytes); }

void HostSpace::set_all_bits(std::byte* address, std::size_t bytes) { std::fill_n(address, bytes, std::byte{0xff}); }

void HostSpace::read(const std::byte* address, std::span<std::byte> to) { std::copy_n(address, to.size(), to.data()); }

void HostSpace::write(std::byte* address, std::span<const std::byte> from) { std::ranges::copy(from, address); }

std::uint64_t HostSpace::hash_words(const std::uint64_t* words, std::size_t count) {
  std::atomic<std::uint64_t> total = 0;
  parallel_for(count, [&](std::uint64_t begin, std::uint64_t end) {
    std::uint64_t sum = 0;
    for (auto index = begin; index < end; ++index) sum += hash_term(words[index], index);
    total += sum;
  });
  return total;
}

}  // namespace gpuqual
