#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>

#include "results/results.hpp"

namespace gpuqual {

/// Measures the GPU memory that is allocated during the meter's lifetime.
class Meter {
 public:
  virtual ~Meter() = default;

  [[nodiscard]] virtual MemoryMethod method() const = 0;
  /// Starts or stops counting new allocations. Counting is off at first.
  virtual void count(bool counting) = 0;
  /// The total size of the counted allocations that have not been freed.
  virtual std::int64_t level_bytes() = 0;
  /// Returns the highest `level_bytes` since the previous call.
  virtual std::int64_t take_peak_bytes() = 0;
  /// If an allocation ran out of memory since the last call of `count`, returns what `level_bytes` would have been had
  /// it succeeded.
  [[nodiscard]] virtual std::optional<std::uint64_t> failed_level_bytes() const = 0;
};

/// A meter that is notified of each allocation. Any thread may call it.
class AllocationTracker : public Meter {
 public:
  void allocated(std::uint64_t address, std::uint64_t bytes);
  void freed(std::uint64_t address);
  void allocation_failed(std::uint64_t bytes);

  [[nodiscard]] MemoryMethod method() const override { return MemoryMethod::traced; }
  void count(bool counting) override;
  std::int64_t level_bytes() override;
  std::int64_t take_peak_bytes() override;
  [[nodiscard]] std::optional<std::uint64_t> failed_level_bytes() const override;

 private:
  mutable std::mutex mutex_;
  bool counting_ = false;
  std::unordered_map<std::uint64_t, std::uint64_t> live_;  // address -> bytes
  std::uint64_t level_ = 0;
  std::uint64_t peak_ = 0;
  std::optional<std::uint64_t> failed_level_;
};

/// A meter that polls the GPU's free memory. It can miss a short peak, and it also counts other processes' memory.
class SampledMeter final : public Meter {
 public:
  /// Returns the free GPU memory, or nothing if the query fails. Two threads call it.
  using FreeBytes = std::function<std::optional<std::uint64_t>()>;

  explicit SampledMeter(FreeBytes free_bytes);

  [[nodiscard]] MemoryMethod method() const override { return MemoryMethod::sampled; }
  void count(bool counting) override;
  std::int64_t level_bytes() override;
  std::int64_t take_peak_bytes() override;
  [[nodiscard]] std::optional<std::uint64_t> failed_level_bytes() const override { return std::nullopt; }

 private:
  /// The caller must hold the mutex.
  void sample();

  FreeBytes free_bytes_;
  std::mutex mutex_;
  bool counting_ = false;
  std::optional<std::uint64_t> last_free_;
  std::int64_t level_ = 0;
  std::int64_t peak_ = 0;
  std::jthread poller_;
};

}  // namespace gpuqual
