#include "gpu/memory_space.hpp"

#include <algorithm>
#include <atomic>

#include "util/parallel.hpp"

namespace gpuqual {

Block HostSpace::allocate(std::size_t bytes) { return allocate_host_block(bytes); }

void HostSpace::read(const std::byte* address, std::span<std::byte> to) { std::copy_n(address, to.size(), to.data()); }

void HostSpace::write(std::byte* address, std::span<const std::byte> from) { std::ranges::copy(from, address); }

void HostSpace::fill_pattern(std::span<std::byte> memory, BytePair pair) {
  if (pair.even == pair.odd) {
    // With items of this size, parallel_for starts a thread for about each megabyte.
    constexpr std::size_t bytes_per_item = 32;
    const auto whole = memory.size() / bytes_per_item;
    parallel_for(whole, [&](std::uint64_t begin, std::uint64_t end) {
      std::ranges::fill(memory.subspan(begin * bytes_per_item, (end - begin) * bytes_per_item), pair.even);
    });
    std::ranges::fill(memory.subspan(whole * bytes_per_item), pair.even);
    return;
  }
  for (auto& byte : memory) byte = pair.at(&byte);
}

PendingValue HostSpace::count_mismatches(std::span<const std::byte> memory, BytePair pair) {
  const auto count = std::ranges::count_if(memory, [&](const std::byte& byte) { return byte != pair.at(&byte); });
  return [count] { return static_cast<std::uint64_t>(count); };
}

PendingValue HostSpace::hash(std::span<const std::byte> memory) {
  const auto* words = reinterpret_cast<const std::uint64_t*>(memory.data());
  std::atomic<std::uint64_t> total = hash_tail(memory.data(), memory.size());
  parallel_for(memory.size() / sizeof *words, [&](std::uint64_t begin, std::uint64_t end) {
    std::uint64_t sum = 0;
    for (auto index = begin; index < end; ++index) sum += hash_term(words[index], index);
    total += sum;
  });
  return [sum = total.load()] { return sum; };
}

}  // namespace gpuqual
