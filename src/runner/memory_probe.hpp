#pragma once

#include <memory>
#include <optional>

#include "runner/launcher.hpp"

namespace gpuqual {

/// Rehearses cases in one worker, which it replaces whenever the worker's state is in doubt.
class MemoryProbe {
 public:
  /// Starts the worker, and with it CUDA. Survives a driver that crashes or hangs it.
  explicit MemoryProbe(Launcher launcher);

  /// Its GPU, and the libraries that have been mapped so far.
  [[nodiscard]] const Machine& machine() const { return machine_; }
  /// Empty unless the GPU is ready.
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const { return room_bytes_; }

  ProbeResult probe(const Description& description);
  /// The GPU is free when this returns. A later case starts another worker.
  void retire();

 private:
  Reply start();

  Launcher launcher_;
  std::unique_ptr<Worker> worker_;
  Machine machine_;
  std::optional<std::uint64_t> room_bytes_;
};

}  // namespace gpuqual
