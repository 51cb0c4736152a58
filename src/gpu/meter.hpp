#pragma once

#include <cstdint>
#include <optional>

#include "results/results.hpp"

namespace gpuqual {

/// Follows the device memory that is allocated while it lives.
class Meter {
 public:
  virtual ~Meter() = default;

  [[nodiscard]] virtual MemoryMethod method() const = 0;
  /// Whether allocations count from now on. At first they do not.
  virtual void count(bool counting) = 0;
  /// What was counted and has not been freed.
  virtual std::int64_t level_bytes() = 0;
  /// The highest level since the previous call.
  virtual std::int64_t take_peak_bytes() = 0;
  /// If the driver refused an allocation for lack of memory since the last `count`: the level that granting it would
  /// have led to.
  [[nodiscard]] virtual std::optional<std::uint64_t> failed_level_bytes() const = 0;
};

}  // namespace gpuqual
