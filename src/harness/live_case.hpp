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

/// Executions count from 1.
Seed seed_of(std::string_view problem, int execution);

/// The steps of a case, for checking and timing alike. Each but `enqueue` is complete when it returns, so that a fault
/// on the GPU is charged to the step that caused it. The check of a `StreamOrdered` case waits for no preparation.
class LiveCase {
 public:
  LiveCase(NewCase made, const Setting& setting);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const BufferSet& buffers() const { return buffers_; }

  /// A skip, if the case finds that it is unsupported here.
  [[nodiscard]] std::optional<Status> allocate();
  Plan plan();
  /// Poisons every buffer, then fills the inputs.
  void prepare(int execution) { prepare_again(execution, execution); }
  /// Prepares `execution` with the input of the `earlier` one.
  void prepare_again(int earlier, int execution);
  /// Fills again if a launch has destroyed an input.
  void restore_inputs();
  void launch();
  void enqueue() { work_->launch(stream_); }
  /// The harness's own checks of the prepared execution.
  [[nodiscard]] Verification inspect() const;
  /// The workload's checks of the prepared execution.
  Verification verify();
  /// For a plugin, whose `verify` may overlook a NaN: a missed check if an execution that was verified since the last
  /// call left part of an output unwritten. It launches their inputs again, so no execution is prepared afterwards.
  [[nodiscard]] Verification find_unwritten();
  void release();
  /// Destroys the workload's case and keeps its buffers. No step may follow.
  void destroy_work() { work_.reset(); }
  /// Whatever `steps` allocate is left out of the case's traced memory.
  void unmetered(const std::function<void()>& steps);

 private:
  struct VerifiedExecution {
    int number;
    Seed seed;
    UnwrittenBytes unwritten;
  };

  void prepare_over(BytePair output_poison);
  void fill();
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
  std::unique_ptr<Case> work_;  // after the buffers, since its plan may point into them
  bool ordered_;
  int execution_ = 0;
  Seed seed_ = 0;
  std::vector<VerifiedExecution> verified_;
};

}  // namespace gpuqual
