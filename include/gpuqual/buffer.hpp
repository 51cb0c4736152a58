#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace gpuqual {

enum class Place : std::uint8_t { host, pinned_host, device };

enum class Role : std::uint8_t {
  input,           ///< A launch must leave it unchanged.
  consumed_input,  ///< A launch may destroy it.
  output,  ///< A plugin's case fails unless `fill` or `launch` writes every byte that is not declared as padding.
  in_out,  ///< A launch replaces this input with its output.
  scratch,
};

/// Memory that the harness owns for the life of a case. It is aligned to 256 bytes and lies between guard bands. Before
/// each checked execution it is poisoned: every bit is set, which is NaN in every floating-point format.
class Buffer {
 public:
  /// Bytes of an output that a launch may leave unwritten: one range, or one in each row or struct.
  struct Padding {
    std::size_t offset_bytes = 0;       ///< Where the first range starts.
    std::size_t size_bytes = SIZE_MAX;  ///< Each range's length; by default, to the end of the buffer.
    std::size_t pitch_bytes = 0;        ///< The distance between the starts of ranges; 0 for a single range.
    std::size_t count = SIZE_MAX;       ///< The number of ranges; by default, as many as the buffer holds.
  };

  virtual ~Buffer() = default;

  [[nodiscard]] virtual void* address() const = 0;
  [[nodiscard]] virtual std::size_t size_bytes() const = 0;
  /// `read` and `write` copy to and from host memory, wherever the buffer lies, and return when the copy is done.
  virtual void read(std::size_t offset_bytes, std::span<std::byte> to) const = 0;
  virtual void write(std::size_t offset_bytes, std::span<const std::byte> from) = 0;

  /// Exempts bytes of an output from having to be written. Calls accumulate. A call from `allocate` or `plan` holds for
  /// the life of the case. A call from `fill`, `launch` or `verify` holds for that execution, which suits an output
  /// whose length depends on the data. Throws Error if the padding starts beyond the buffer, or is longer than its
  /// pitch.
  void declare_padding(const Padding& padding);

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(address());
  }
};

/// The allocator that the harness passes to `Case::allocate`.
class Buffers {
 public:
  virtual ~Buffers() = default;

  virtual Buffer& add(std::string name, Role role, Place place, std::size_t size_bytes) = 0;
};

}  // namespace gpuqual
