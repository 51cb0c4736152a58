#pragma once

#include <string>
#include <vector>

#include "gpu/memory_space.hpp"
#include "gpuqual/buffer.hpp"
#include "gpuqual/verification.hpp"

namespace gpuqual {

inline constexpr std::size_t guard_bytes = std::size_t{64} << 10U;

struct BufferSpec {
  std::string name;
  Role role;
  Place place;
  std::size_t size_bytes;
  std::size_t shift_bytes = 0;  ///< The buffer starts this far past an aligned address.
};

/// How many bytes of each guard band have changed.
struct GuardDamage {
  PendingValue bytes_before;
  PendingValue bytes_after;
};

/// A buffer between two guard bands. The second begins directly after the last byte, so a one-byte overrun is detected.
class GuardedBuffer final : public Buffer {
 public:
  /// `ordinal` selects the bands' pattern, so that a copy which overruns both of its buffers is detected.
  GuardedBuffer(BufferSpec spec, MemorySpace& space, std::size_t ordinal);

  [[nodiscard]] void* address() const override { return data(); }
  [[nodiscard]] std::size_t size_bytes() const override { return spec_.size_bytes; }
  void read(std::size_t offset_bytes, std::span<std::byte> to) const override;
  void write(std::size_t offset_bytes, std::span<const std::byte> from) override;

  [[nodiscard]] const BufferSpec& spec() const { return spec_; }
  [[nodiscard]] std::byte* data() const { return block_.get() + guard_bytes + spec_.shift_bytes; }
  void poison(BytePair pair = poison_bytes);
  /// Requires `shift_bytes` to be 0, because hashing needs aligned memory.
  [[nodiscard]] PendingValue hash() const;
  [[nodiscard]] GuardDamage guard_damage() const;

  [[nodiscard]] const std::vector<Padding>& padding() const { return padding_; }
  void add_padding(const Padding& padding);
  /// Makes the padding that has been declared so far last for the life of the case.
  void keep_padding() { lasting_padding_ = padding_.size(); }
  /// Drops the padding that was declared since `keep_padding`.
  void reset_padding() { padding_.resize(lasting_padding_); }

 private:
  [[nodiscard]] std::span<std::byte> band_before() const { return {block_.get(), data()}; }
  [[nodiscard]] std::span<std::byte> band_after() const { return {data() + spec_.size_bytes, guard_bytes}; }
  void require_inside(std::size_t offset_bytes, std::size_t bytes) const;

  BufferSpec spec_;
  MemorySpace& space_;
  BytePair pattern_;
  Block block_;
  std::vector<Padding> padding_;
  std::size_t lasting_padding_ = 0;  // the number of entries of `padding_` that `reset_padding` keeps
};

/// Returns the check "guard_bytes", with a diagnosis that names each damaged buffer.
Verification check_guard_bands(const std::vector<const GuardedBuffer*>& buffers);

}  // namespace gpuqual
