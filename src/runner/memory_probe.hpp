#pragma once

#include <memory>
#include <optional>

#include "runner/launcher.hpp"

namespace gpuqual {

/// Measures the memory that cases need by running them without verification. It uses one worker, and replaces it
/// after anything that may corrupt it.
class MemoryProbe {
 public:
  /// Starts the worker, which initialises CUDA. If the driver crashes or hangs it, the GPU is reported as broken.
  explicit MemoryProbe(Launcher launcher);

  /// The worker's machine, with the libraries that it has loaded so far.
  [[nodiscard]] const Machine& machine() const { return machine_; }
  /// The GPU memory available to a case. It is empty unless the GPU is ready.
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const { return room_bytes_; }

  ProbeResult probe(const Description& description);
  /// Frees the GPU by killing the worker, which is quicker than letting it exit. The next case starts another.
  void stop_worker() { worker_.reset(); }

 private:
  Reply start();

  Launcher launcher_;
  std::unique_ptr<Worker> worker_;
  Machine machine_;
  std::optional<std::uint64_t> room_bytes_;
};

}  // namespace gpuqual
