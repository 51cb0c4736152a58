#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace gpuqual {

enum class Place : std::uint8_t { host, pinned_host, device };

enum class Role : std::uint8_t {
  input,           ///< A launch must leave it as it was.
  consumed_input,  ///< A launch may destroy it.
  output,  ///< A plugin's case fails unless `fill` or `launch` writes every byte that is not declared as padding.
  in_out,  ///< Input that a launch replaces with its output.
  scratch,
};

/// Memory that the harness owns for the life of a case. It is aligned to 256 bytes, lies between guard bands, and
/// before each checked execution has every bit set, which is NaN in each floating-point format.
class Buffer {
 public:
  /// Bytes of an output that a launch may leave unwritten: one range, or one in each row or struct.
  struct Padding {
    std::size_t offset_bytes = 0;       ///< Where the first range starts.
    std::size_t size_bytes = SIZE_MAX;  ///< Of each range. By default it reaches the end of the buffer.
    std::size_t pitch_bytes = 0;        ///< From the start of one range to that of the next; 0 for a single range.
    std::size_t count = SIZE_MAX;       ///< The most ranges. By default they repeat to the end of the buffer.
  };

  virtual ~Buffer() = default;

  [[nodiscard]] virtual void* address() const = 0;
  [[nodiscard]] virtual std::size_t size_bytes() const = 0;
  /// Copies to and from the host, wherever the buffer lies, and returns when the copy is done.
  virtual void read(std::size_t offset_bytes, std::span<std::byte> to) const = 0;
  virtual void write(std::size_t offset_bytes, std::span<const std::byte> from) = 0;

  /// Calls add up. One from `allocate` or `plan` holds for the life of the case. One from `fill`, `launch` or `verify`
  /// holds for that execution, which suits an output whose length depends on the data. Throws Error if the padding
  /// starts beyond the end of the buffer, or is longer than its pitch.
  void declare_padding(const Padding& padding);

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(address());
  }
};

class Buffers {
 public:
  virtual ~Buffers() = default;

  virtual Buffer& add(std::string name, Role role, Place place, std::size_t size_bytes) = 0;
};

}  // namespace gpuqual
