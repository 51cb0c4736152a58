#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpuqual/buffer.hpp"
#include "gpuqual/random.hpp"
#include "gpuqual/windows.hpp"
#include "util/host_block.hpp"

namespace gpuqual::windows {

/// True if the windows are plain copies of the pixels, with no mean removal and no taper.
constexpr bool is_plain(const Problem& problem) { return !problem.remove_mean && problem.taper == Taper::none; }

/// The same problem with no padding between the rows.
constexpr Problem packed(Problem problem) {
  problem.pitch_bytes = 0;
  return problem;
}

/// The size of the image without padding after its last row, because a view into a larger image may have none there.
constexpr std::uint64_t image_bytes(const Problem& problem) {
  return static_cast<std::uint64_t>(problem.image.rows - 1) * pitch_of(problem) + pitch_of(packed(problem));
}

/// Calls `work.template operator()<Stored>()`, where `Stored` is the C++ type of a pixel. Only the references use it,
/// so that they share no code with what they check.
void with_stored_type(Pixel pixel, const auto& work) {
  if (pixel == Pixel::u8) work.template operator()<std::uint8_t>();
  if (pixel == Pixel::u16) work.template operator()<std::uint16_t>();
  if (pixel == Pixel::f32) work.template operator()<float>();
  if (pixel == Pixel::f64) work.template operator()<double>();
}

/// An image on the host, with packed rows whatever the problem's pitch.
class HostImage {
 public:
  /// An upper bound on the memory that a HostImage allocates.
  static std::uint64_t bytes_for(const Problem& problem);

  explicit HostImage(const Problem& problem);

  [[nodiscard]] std::span<std::byte> bytes() const { return {block_.get(), image_bytes(packed(problem_))}; }

  /// Generates pixels that are distinct within each block of 2^8 (u8), 2^16 (u16) or 2^24 (f32, f64), even after
  /// rounding to f32. If `is_plain`, about one float in 60 is instead a special value, such as -0 or a subnormal.
  void draw_distinct(Seed seed);

  /// Writes the image at the problem's pitch. Any padding that it writes has every bit set, like a poisoned buffer.
  void write_to(Buffer& buffer) const;

 private:
  Problem problem_;
  Block block_;
};

}  // namespace gpuqual::windows
