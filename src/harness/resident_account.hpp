#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "harness/live_case.hpp"
#include "harness/worker_context.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// Measures the `ResidentMemory` of one timed case.
///
/// A timing round seldom calls `verify`. If it does, the reference may keep memory until the plan is released, until
/// the case is destroyed, or permanently. None of that belongs to the library under test, so it counts in no figure.
class ResidentAccount {
 public:
  explicit ResidentAccount(WorkerContext& context) : context_(context) {}

  /// Must be called before each `verify`.
  void note_verifying(const LiveCase& live);
  /// Releases the plan of a case that has launched, and destroys the case.
  ResidentMemory release_and_measure(std::unique_ptr<LiveCase> live);

 private:
  /// Only the difference between two levels means anything. `device` is null for a case on the host.
  [[nodiscard]] MemoryAmount level(Device* device) const;

  WorkerContext& context_;
  std::optional<MemoryAmount> before_verifying_;
};

/// Returns the anonymous and pinned memory of this process, if /proc reports it. File-backed pages are left out, since
/// the kernel loads and drops them at any time. Tests pass another `root` to supply their own /proc.
std::optional<std::uint64_t> resident_host_bytes(const std::filesystem::path& root = "/");

}  // namespace gpuqual
