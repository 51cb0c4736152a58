#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/fit/source.hpp"

namespace gpuqual::fit {

enum class Basis : std::uint8_t {
  lower_bound,  ///< It was not measured to the end, and cannot run in less.
  traced,       ///< The peak of its allocations. Loaded code and the driver's rounding come on top.
  confirmed,    ///< It ran in a new process that was left only so much.
};

enum class Fits : std::uint8_t { no, unknown, yes };

/// What is known of the device memory that a case needs beside its context.
struct Need {
  Description description;
  Basis basis = Basis::lower_bound;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> too_little_bytes;  ///< The most that it was left and did not run with.
  std::string fault;                              ///< What went wrong under that cap, if it was no plain shortage.
  Fits fits = Fits::unknown;
  ProbeResult probe_result;

  [[nodiscard]] const MemoryUse& memory() const { return probe_result.run.memory; }
  [[nodiscard]] const Status& status() const { return probe_result.run.status; }
  [[nodiscard]] bool measured() const { return basis != Basis::lower_bound; }
  /// No amount of memory would help.
  [[nodiscard]] bool cannot_run() const { return status().went_wrong() || status().cause == Cause::unsupported; }
};

/// Holds cases against an amount of memory.
class FitChecker {
 public:
  /// Without `memory_bytes`, against what the source's GPU has.
  FitChecker(Source& source, std::optional<std::uint64_t> memory_bytes)
      : source_(source), room_bytes_(memory_bytes ? memory_bytes : source.room_bytes()) {}

  [[nodiscard]] Source& source() const { return source_; }
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const { return room_bytes_; }
  /// By its description alone.
  [[nodiscard]] bool rules_out(const Description& description) const {
    return room_bytes_ && description.min_device_bytes > *room_bytes_;
  }
  /// Empty for an id that no family accepts.
  [[nodiscard]] std::optional<Description> accepted(const std::string& id) const;
  /// Empty also for one that is no supported case on the GPU.
  [[nodiscard]] std::optional<Description> describe(const std::string& id) const;

  [[nodiscard]] Need unmeasured(const Description& description, std::string why) const;
  /// Traces it. Whether it fits stays unknown if that depends on code and rounding.
  Need measure(const Description& description);
  /// Tries such a case with just the room.
  void settle(Need& need) const;
  /// The same even if its peak is too much, since a library may make do with less when it has to.
  void insist(Need& need) const;
  /// Tries caps until the need lies between two that are at most 2% or 24 MiB apart, and settles whether it fits.
  void confirm(Need& need) const;

 private:
  [[nodiscard]] Fits judge(const Need& need) const;
  /// False if the source cannot tell.
  bool try_cap(Need& need, std::uint64_t cap_bytes) const;
  /// False if none was found.
  bool find_cap_that_is_enough(Need& need) const;

  Source& source_;
  std::optional<std::uint64_t> room_bytes_;
  std::uint64_t most_untraced_bytes_ = 0;
};

}  // namespace gpuqual::fit
