#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>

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

/// A meter that is told of each allocation, from any thread.
class AllocationTracker : public Meter {
 public:
  void allocated(std::uint64_t address, std::uint64_t bytes);
  void freed(std::uint64_t address);
  void refused(std::uint64_t bytes);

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

/// A meter that polls the GPU's free memory. It can miss a short peak, and it sees other processes too.
class SampledMeter final : public Meter {
 public:
  /// Empty if the driver does not answer. Called from two threads.
  using FreeBytes = std::function<std::optional<std::uint64_t>()>;

  explicit SampledMeter(FreeBytes free_bytes);

  [[nodiscard]] MemoryMethod method() const override { return MemoryMethod::sampled; }
  void count(bool counting) override;
  std::int64_t level_bytes() override;
  std::int64_t take_peak_bytes() override;
  [[nodiscard]] std::optional<std::uint64_t> failed_level_bytes() const override { return std::nullopt; }

 private:
  /// The caller holds the mutex.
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
