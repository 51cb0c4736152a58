#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "gpu/memory_space.hpp"
#include "gpu/meter.hpp"
#include "gpuqual/workload.hpp"
#include "results/machine.hpp"
#include "results/results.hpp"

namespace gpuqual {

enum class Direction : std::uint8_t { upload, download };

/// All that the harness asks of a GPU. No CUDA header is needed to use it, or to stand in for it in a test.
class Device {
 public:
  using Launch = std::function<void()>;

  virtual ~Device() = default;

  [[nodiscard]] virtual Stream stream() const = 0;
  /// Waits for all work on the GPU, and throws Error if any of it failed.
  virtual void synchronize(std::string_view doing) = 0;
  virtual MemorySpace& device_space() = 0;
  virtual MemorySpace& pinned_space() = 0;

  /// What one case could allocate if no other program held memory.
  [[nodiscard]] virtual std::uint64_t capacity_bytes() const = 0;
  virtual std::uint64_t free_bytes() = 0;
  /// The GPU memory that the driver charges to this process, without the timer's. Empty if it cannot be told from
  /// that of other programs.
  virtual std::optional<std::uint64_t> process_bytes() = 0;
  /// The pinned host memory that `time_transfer_ms` keeps.
  [[nodiscard]] virtual std::uint64_t staging_bytes() const = 0;
  virtual Conditions conditions() = 0;
  /// "on", or why meters can only sample.
  virtual std::string memory_tracing() = 0;
  /// Allocations are traced only while a meter lives, and only one lives at a time.
  virtual std::unique_ptr<Meter> start_meter() = 0;

  /// From a cold L2, with the stream held shut until the whole launch is enqueued. Empty if the launch waited for the
  /// stream, which then had to open early.
  virtual std::optional<double> time_gated_ms(const Launch& launch) = 0;
  /// From a cold L2 and an idle GPU.
  virtual double time_events_ms(const Launch& launch) = 0;
  /// Between pinned host memory and `memory`, which an upload overwrites.
  virtual double time_transfer_ms(std::span<std::byte> memory, Direction direction) = 0;
};

struct Gpu {
  GpuInfo info;
  std::unique_ptr<Device> device;  ///< Null unless the state is `ready`.
};

/// The first GPU that CUDA sees. Does not throw: `info` says what is wrong.
Gpu open_gpu();

}  // namespace gpuqual
