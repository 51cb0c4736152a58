#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "gpu/meter.hpp"

namespace gpuqual {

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

}  // namespace gpuqual
