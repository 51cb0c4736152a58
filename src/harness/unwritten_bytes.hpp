#pragma once

#include <functional>
#include <vector>

#include "harness/buffer_set.hpp"
#include "harness/byte_set.hpp"

namespace gpuqual {

/// A built-in case that also derives from this is searched for unwritten output, as every plugin's case is.
struct NeedsUnwrittenSearch {};

/// Finds the bytes of the outputs that one launch did not write, without help from the case's `verify`.
///
/// A byte that still holds the poison may have been written with that very value. So the same input is launched again
/// over another poison, and only a byte that holds the poison every time was not written.
class UnwrittenBytes {
 public:
  /// Launches the same input again, after it has filled the outputs with `poison`.
  using Relaunch = std::function<void(BytePair poison)>;

  /// Notes which bytes hold the poison. Call it between the launch and `verify`, which may overwrite them.
  explicit UnwrittenBytes(const BufferSet& buffers);

  /// Exempts the declared padding. Call it after `verify`, which may declare more.
  void exclude_padding();
  /// Returns a failed check that names the unwritten bytes, or no check if all were written. Overwrites the buffers.
  [[nodiscard]] Verification search(const Relaunch& relaunch);

 private:
  struct Output {
    const GuardedBuffer* buffer;
    ByteSet suspects;
  };
  using Outputs = std::vector<Output>;

  /// Counts the bytes of the outputs that currently hold 0xff.
  [[nodiscard]] std::size_t count_usual_poison() const;
  static std::size_t count_suspects(const Outputs& outputs);
  static Verification report(const Outputs& outputs);

  Outputs outputs_;
  std::size_t required_bytes_ = 0;  // the size of all outputs without their padding
};

}  // namespace gpuqual
