#include "harness/byte_set.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <span>

#include "util/parallel.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t word_bits = 64;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};
/// How much of a buffer is copied to the host at a time. It is a multiple of `word_bits`.
constexpr std::size_t chunk_bytes = 16 * mebibyte;

constexpr std::size_t words_for(std::size_t bits) { return (bits + word_bits - 1) / word_bits; }

/// Sets a bit for each of up to 64 bytes that matches `pair`. The bytes are a copy of those at `address`.
std::uint64_t bits_matching(BytePair pair, std::span<const std::byte> bytes, const std::byte* address) {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bits |= static_cast<std::uint64_t>(bytes[index] == pair.at(address + index)) << index;
  }
  return bits;
}

}  // namespace

ByteSet::ByteSet(std::size_t size_bytes) : size_bytes_(size_bytes), words_(words_for(size_bytes), all_bits) {
  remove(size_bytes, words_.size() * word_bits);
}

std::size_t ByteSet::count() const {
  std::size_t count = 0;
  for (const auto word : words_) count += static_cast<std::size_t>(std::popcount(word));
  return count;
}

std::optional<std::size_t> ByteSet::first() const {
  for (std::size_t index = 0; index < words_.size(); ++index) {
    if (words_[index] != 0) return index * word_bits + static_cast<std::size_t>(std::countr_zero(words_[index]));
  }
  return std::nullopt;
}

void ByteSet::remove(std::size_t begin, std::size_t end) {
  while (begin < end) {
    const auto shift = begin % word_bits;
    const auto bits = std::min(end - begin, word_bits - shift);
    words_[begin / word_bits] &= ~(all_bits >> (word_bits - bits) << shift);
    begin += bits;
  }
}

void ByteSet::remove(const Buffer::Padding& padding) {
  auto begin = padding.offset_bytes;
  for (std::size_t done = 0; done < padding.count && begin < size_bytes_; ++done) {
    const auto rest_bytes = size_bytes_ - begin;
    remove(begin, begin + std::min(padding.size_bytes, rest_bytes));
    begin += padding.pitch_bytes == 0 ? rest_bytes : std::min(padding.pitch_bytes, rest_bytes);
  }
}

void ByteSet::intersect(const ByteSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
}

void ByteSet::keep_whole_blocks() {
  std::ranges::replace_if(words_, [](std::uint64_t word) { return word != all_bits; }, 0);
}

void ByteSet::keep_matching(BytePair pair, const Buffer& buffer) {
  std::vector<std::byte> storage(std::min(size_bytes_, chunk_bytes));
  for (std::size_t offset = 0; offset < size_bytes_; offset += chunk_bytes) {
    const auto chunk = std::span(storage).first(std::min(chunk_bytes, size_bytes_ - offset));
    const auto words = std::span(words_).subspan(offset / word_bits, words_for(chunk.size()));
    if (std::ranges::all_of(words, std::logical_not())) continue;
    buffer.read(offset, chunk);
    parallel_for(words.size(), word_bits, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto word = begin; word < end; ++word) {
        const auto start = word * word_bits;
        const auto bytes = chunk.subspan(start, std::min(word_bits, chunk.size() - start));
        if (words[word] != 0) words[word] &= bits_matching(pair, bytes, buffer.as<std::byte>() + offset + start);
      }
    });
  }
}

}  // namespace gpuqual
