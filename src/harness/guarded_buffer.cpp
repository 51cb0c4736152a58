#include "harness/guarded_buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "gpuqual/errors.hpp"
#include "results/results.hpp"

namespace gpuqual {
namespace {

std::size_t with_guards(const BufferSpec& spec) {
  if (spec.size_bytes > std::numeric_limits<std::size_t>::max() / 2) {
    throw Error(fmt::format("the buffer \"{}\" cannot have {} bytes", spec.name, spec.size_bytes));
  }
  return spec.shift_bytes + spec.size_bytes + 2 * guard_bytes;
}

/// The pattern of a guard band is NaN in every floating-point format, so a read past the end corrupts the result. It
/// differs from the poison, or a stray write of a poisoned value would go unnoticed.
BytePair guard_pattern(std::size_t ordinal) {
  return {.even = static_cast<std::byte>(0xf0 + ordinal % 15), .odd = std::byte{0xff}};
}

}  // namespace

GuardedBuffer::GuardedBuffer(BufferSpec spec, MemorySpace& space, std::size_t ordinal)
    : spec_(std::move(spec)),
      space_(space),
      pattern_(guard_pattern(ordinal)),
      block_(space.allocate(with_guards(spec_))) {
  space_.fill_pattern(band_before(), pattern_);
  space_.fill_pattern(band_after(), pattern_);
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

// This is not virtual, so a gpuqual that lacks it fails to load a plugin that calls it, instead of crashing.
void Buffer::declare_padding(const Padding& padding) {
  auto* guarded = dynamic_cast<GuardedBuffer*>(this);
  if (guarded == nullptr) throw Error("declare_padding needs a buffer from Buffers::add");
  guarded->add_padding(padding);
}

void GuardedBuffer::add_padding(const Padding& padding) {
  if (padding.offset_bytes > spec_.size_bytes) {
    throw Error(fmt::format("declare_padding: offset {} lies outside the buffer \"{}\", which has {} bytes",
                            padding.offset_bytes, spec_.name, spec_.size_bytes));
  }
  if (padding.pitch_bytes > 0 && padding.size_bytes > padding.pitch_bytes) {
    throw Error(fmt::format(
        "declare_padding: the ranges in the buffer \"{}\" overlap. Set size_bytes to at most the pitch, {}.",
        spec_.name, padding.pitch_bytes));
  }
  padding_.push_back(padding);
}

void GuardedBuffer::poison(BytePair pair) { space_.fill_pattern({data(), spec_.size_bytes}, pair); }

PendingValue GuardedBuffer::hash() const { return space_.hash({data(), spec_.size_bytes}); }

GuardDamage GuardedBuffer::guard_damage() const {
  return {.bytes_before = space_.count_mismatches(band_before(), pattern_),
          .bytes_after = space_.count_mismatches(band_after(), pattern_)};
}

Verification check_guard_bands(const std::vector<const GuardedBuffer*>& buffers) {
  std::vector<GuardDamage> damage(buffers.size());
  std::ranges::transform(buffers, damage.begin(), &GuardedBuffer::guard_damage);
  Verification result;
  Check guards{.metric = "guard_bytes"};
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const auto before = damage[index].bytes_before();
    const auto after = damage[index].bytes_after();
    if (before + after == 0) continue;
    const auto& name = buffers[index]->spec().name;
    guards.value += static_cast<double>(before + after);
    if (before > 0) add_diagnosis(result, fmt::format("a write fell before the start of the buffer \"{}\"", name));
    if (after > 0) add_diagnosis(result, fmt::format("a write went past the end of the buffer \"{}\"", name));
    result.observations["overrun_buffer"] = name;
  }
  result.checks.push_back(guards);
  return result;
}

}  // namespace gpuqual
