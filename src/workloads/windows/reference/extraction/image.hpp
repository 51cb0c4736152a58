#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpuqual/buffer.hpp"
#include "gpuqual/random.hpp"
#include "gpuqual/windows.hpp"
#include "util/host_block.hpp"

namespace gpuqual::windows {

/// Whether windows are copies of the pixels, with no arithmetic.
constexpr bool is_plain(const Problem& problem) { return !problem.remove_mean && problem.taper == Taper::none; }

/// The same problem with no padding between the rows.
constexpr Problem packed(Problem problem) {
  problem.pitch_bytes = 0;
  return problem;
}

/// To the end of the last row's pixels: a view of part of a larger image need have nothing after them.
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
  /// A bound on what one allocates.
  static std::uint64_t bytes_for(const Problem& problem);

  explicit HostImage(const Problem& problem);

  [[nodiscard]] std::span<std::byte> bytes() const { return {block_.get(), image_bytes(packed(problem_))}; }

  /// Pixels that all differ within each run of 2^8 (u8), 2^16 (u16) or 2^24, also once rounded to f32. For a plain
  /// problem, about one float in 60 is instead a value that a careless copy changes, such as -0 or a subnormal.
  void draw_distinct(Seed seed);

  /// At the problem's pitch. Padding that is written has every bit set, like the poison of a buffer.
  void write_to(Buffer& buffer) const;

 private:
  Problem problem_;
  Block block_;
};

}  // namespace gpuqual::windows
