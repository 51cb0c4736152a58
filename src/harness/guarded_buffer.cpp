#include "harness/guarded_buffer.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

std::size_t with_guards(const BufferSpec& spec) {
  if (spec.size_bytes > std::numeric_limits<std::size_t>::max() / 2) {
    throw Error(fmt::format("the buffer \"{}\" cannot have {} bytes", spec.name, spec.size_bytes));
  }
  return spec.size_bytes + 2 * guard_bytes;
}

}  // namespace

GuardedBuffer::GuardedBuffer(BufferSpec spec, MemorySpace& space, std::size_t ordinal)
    : spec_(std::move(spec)),
      space_(space),
      mark_(static_cast<std::byte>(0xf0 + ordinal % 15)),
      block_(space.allocate(with_guards(spec_))) {
  for (const auto offset : {std::size_t{0}, guard_bytes + spec_.size_bytes}) {
    space_.write(block_.get() + offset, band_at(offset));
  }
}

// Pairs of the mark and 0xff are NaN in every floating-point format, so a read past the end spoils the result. They
// differ from the poison, which a stray write could otherwise copy there unseen.
std::vector<std::byte> GuardedBuffer::band_at(std::size_t offset) const {
  std::vector band(guard_bytes, std::byte{0xff});
  for (auto index = offset % 2; index < guard_bytes; index += 2) band[index] = mark_;
  return band;
}

void GuardedBuffer::require_inside(std::size_t offset_bytes, std::size_t bytes) const {
  if (offset_bytes <= spec_.size_bytes && bytes <= spec_.size_bytes - offset_bytes) return;
  throw Error(fmt::format("{} bytes at offset {} lie outside the buffer \"{}\", which has {}", bytes, offset_bytes,
                          spec_.name, spec_.size_bytes));
}

void GuardedBuffer::read(std::size_t offset_bytes, std::span<std::byte> to) const {
  require_inside(offset_bytes, to.size());
  space_.read(data() + offset_bytes, to);
}

void GuardedBuffer::write(std::size_t offset_bytes, std::span<const std::byte> from) {
  require_inside(offset_bytes, from.size());
  space_.write(data() + offset_bytes, from);
}

void GuardedBuffer::poison() { space_.set_all_bits(data(), spec_.size_bytes); }

std::uint64_t GuardedBuffer::hash() const {
  std::uint64_t tail = 0;
  const auto words = spec_.size_bytes / sizeof tail;
  const auto tail_bytes = std::as_writable_bytes(std::span(&tail, 1)).first(spec_.size_bytes % sizeof tail);
  if (!tail_bytes.empty()) read(words * sizeof tail, tail_bytes);
  return space_.hash_words(as<std::uint64_t>(), words) + hash_term(tail, words);
}

std::size_t GuardedBuffer::damaged_bytes_of_band(std::size_t offset) const {
  std::vector<std::byte> found(guard_bytes);
  space_.read(block_.get() + offset, found);
  const auto expected = band_at(offset);
  std::size_t damaged = 0;
  for (std::size_t index = 0; index < guard_bytes; ++index) damaged += found[index] == expected[index] ? 0U : 1U;
  return damaged;
}

GuardDamage GuardedBuffer::guard_damage() const {
  return {.bytes_before = damaged_bytes_of_band(0),
          .bytes_after = damaged_bytes_of_band(guard_bytes + spec_.size_bytes)};
}

}  // namespace gpuqual
