#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "gpu/meter.hpp"

namespace gpuqual {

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
