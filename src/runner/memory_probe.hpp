#pragma once

#include <memory>
#include <optional>

#include "runner/launcher.hpp"

namespace gpuqual {

/// Rehearses cases in one worker, which it replaces whenever the worker's state is in doubt.
class Rehearser {
 public:
  /// Starts the worker, and with it CUDA. Survives a driver that crashes or hangs it.
  explicit Rehearser(Launcher launcher);

  /// Its card, and the libraries that have been mapped so far.
  [[nodiscard]] const Machine& machine() const { return machine_; }
  /// Empty unless the card is ready.
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const { return room_bytes_; }

  Rehearsal rehearse(const Description& description);
  /// The card is free when this returns. A later case starts another worker.
  void retire();

 private:
  Reply start();

  Launcher launcher_;
  std::unique_ptr<Worker> worker_;
  Machine machine_;
  std::optional<std::uint64_t> room_bytes_;
};

}  // namespace gpuqual
