#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/buffer_set.hpp"
#include "harness/registry.hpp"
#include "harness/unwritten_bytes.hpp"

namespace gpuqual {

/// The seed of a problem's inputs in one execution. Executions count from 1.
Seed seed_of(std::string_view problem, int execution);

/// A case with its buffers, and the steps that checks, timing and soaks share. Every step but `enqueue` and
/// `launch_again` waits for the GPU, so that a fault is blamed on the step that caused it. When a `StreamOrdered` case
/// is checked, its preparation does not wait.
class LiveCase {
 public:
  /// What `launch_again` does besides poisoning and launching.
  struct Relaunch {
    bool fills = false;
    bool waits = false;  ///< If false, all the work is only enqueued.
  };

  LiveCase(NewCase made, const CaseResources& resources);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const BufferSet& buffers() const { return buffers_; }

  /// Returns a skip if the case throws Unsupported.
  [[nodiscard]] std::optional<Status> allocate();
  Plan plan();
  /// Poisons every buffer, then fills the inputs.
  void prepare(int execution) { prepare_again(execution, execution); }
  /// Prepares `execution` with the input of the `earlier` one.
  void prepare_again(int earlier, int execution);
  /// Fills the inputs again if a launch may have overwritten any.
  void restore_inputs();
  void launch();
  void enqueue() {
    ++launches_;
    work_->launch(stream_);
  }
  [[nodiscard]] std::uint64_t launches() const { return launches_; }
  /// True if `launch_again` must fill, because a launch consumes an input or `fill` writes more than the inputs. Call
  /// it after `prepare`. It may undo what `fill` wrote there.
  [[nodiscard]] bool launch_needs_fill();
  /// Launches the current input again, with every other buffer poisoned.
  void launch_again(Relaunch how);
  /// Runs the harness's own checks, of guard bands and inputs, on the current execution.
  [[nodiscard]] Verification inspect() const;
  /// Runs the workload's checks on the current execution.
  Verification verify();
  /// Returns a failed check if an execution that was verified since the last call left part of an output unwritten,
  /// which a plugin's `verify` may overlook. It launches those inputs again, so `prepare` must precede the next launch.
  [[nodiscard]] Verification find_unwritten();
  void release();
  /// Measures the peak memory of a bare handle, or returns 0 unless the case is a metered `HoldsVendorHandle`. This
  /// resets the meter's peak.
  [[nodiscard]] std::uint64_t measure_handle_bytes();
  /// Destroys the workload's case and keeps its buffers. No step may follow.
  void destroy_work() { work_.reset(); }
  /// Runs `steps` without counting their allocations in the case's traced memory.
  void unmetered(const std::function<void()>& steps);

 private:
  struct VerifiedExecution {
    int number;
    Seed seed;
    UnwrittenBytes unwritten;
  };

  void prepare_over(BytePair output_poison);
  void fill();
  [[nodiscard]] bool consumes_inputs() const;
  void counted(const std::function<void()>& step);
  void wait(std::string_view doing);
  void wait_unless_ordered(std::string_view doing);
  [[nodiscard]] Verification numbered(Verification verification) const;

  Description description_;
  Device* device_;
  Meter* meter_;
  MemoryLimiter* limiter_;
  Stream stream_;
  BufferSet buffers_;
  std::unique_ptr<Case> work_;  // destroyed before the buffers, since its plan may point into them
  bool ordered_;
  int execution_ = 0;
  Seed seed_ = 0;
  std::uint64_t launches_ = 0;
  std::vector<VerifiedExecution> verified_;
};

}  // namespace gpuqual
