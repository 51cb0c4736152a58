#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/live_case.hpp"
#include "harness/resident_account.hpp"
#include "harness/worker_context.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// A case that has been found right and warmed up. No member throws: what goes wrong is in the result's status, and
/// from then on the members do nothing.
class TimedCase {
 public:
  /// An output with `digest`, that of a check which passed, is right without a reference. It may be empty.
  TimedCase(WorkerContext& context, NewCase made, std::string digest);

  [[nodiscard]] const TimingResult& result() const { return result_; }
  /// Whether a launch takes so long that a few samples are enough.
  [[nodiscard]] bool is_long() const { return long_; }

  /// Adds a sample to the result, and judges its output if that is not the one already found right. Once two outputs
  /// have differed and were both right, further launches are judged in place of the samples, which a reference between
  /// them would slow down.
  void sample();
  /// Adds a sample that starts from poisoned buffers, and judges its output: so launches that stopped doing the work
  /// after the first few cannot pass for fast ones.
  void sample_and_confirm();
  /// Spoils the inputs.
  void time_transfers();
  /// Releases the plan, frees the buffers, and completes the result. Only `result` may follow.
  void finish();

 private:
  void attempt(const std::function<void()>& step);
  void time_planning();
  void warm_up();
  void time_launch();
  void discard_samples();
  void confirm();
  void confirm_varying_outputs();
  void noting_frees(const std::function<void()>& step);
  std::optional<double> transfer_ms(std::initializer_list<Role> roles, Direction direction);

  WorkerContext& context_;
  Device* device_ = nullptr;
  std::string digest_;
  std::unique_ptr<LiveCase> live_;
  TimingResult result_;
  ResidentAccount resident_{context_};
  std::vector<double> calls_ms_;  // one for each sample
  bool long_ = false;
  bool confirmed_ = false;  // an output of this process has been judged
  bool varies_ = false;     // outputs of this process have differed
};

/// The median of a few launches of a case that has launched before. Their outputs are not judged.
std::optional<double> rough_time_ms(LiveCase& live, Device& device);

/// One round of one case.
TimingResult time_case(WorkerContext& context, NewCase made, const std::string& digest);

}  // namespace gpuqual
