#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "harness/guarded_buffer.hpp"
#include "workloads/contract/cases/check_collector.hpp"
#include "workloads/contract/cases/params.hpp"
#include "workloads/fft/cases/cuda/cufft_plan.hpp"
#include "workloads/fft/cases/cuda/device_executor.hpp"
#include "workloads/fft/reference/verifier.hpp"

namespace gpuqual::contract {

/// Poisoned, and starting that many bytes past an aligned address. Throws GpuOutOfMemory.
std::unique_ptr<GuardedBuffer> guarded(fft::DeviceExecutor& executor, const char* name, Role role, std::size_t bytes,
                                       std::size_t shift_bytes = 0);

/// The arrays of one transform, to be set and judged any number of times.
class TransformBuffers {
 public:
  /// In the buffers of the case.
  TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor, Buffer& input, Buffer& output);
  /// In buffers of its own, each starting that many bytes past an aligned address.
  TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor, std::size_t input_shift = 0,
                   std::size_t output_shift = 0);

  [[nodiscard]] const fft::Transform& transform() const { return transform_; }
  [[nodiscard]] Buffer& input() const { return *input_; }
  [[nodiscard]] Buffer& output() const { return *output_; }

  /// Poisons both arrays, and waits for that.
  void poison();
  /// Enqueues the filling of a poisoned input.
  void fill(Seed seed, double scale = 1);
  /// Both, and waits.
  void prepare(Seed seed, double scale = 1);
  [[nodiscard]] cufftResult execute(const fft::CufftPlan& plan) const;
  /// Waits for the GPU, and holds the output against the latest input. Also checks the guard bands of buffers of its
  /// own, and that an input which `prepare` set has survived, where cuFFT promises that.
  Verification verify();
  /// Whether the input is as `prepare` left it.
  [[nodiscard]] bool input_survived() const { return input_hash_ == hash_input(); }

 private:
  [[nodiscard]] std::uint64_t hash_input() const;

  fft::Transform transform_;
  fft::DeviceExecutor& executor_;
  fft::Verifier verifier_;
  std::unique_ptr<GuardedBuffer> own_input_;
  std::unique_ptr<GuardedBuffer> own_output_;
  Buffer* input_;
  Buffer* output_;
  Seed seed_ = 0;
  double scale_ = 1;
  std::optional<std::uint64_t> input_hash_;
};

/// What a trial works with.
struct TestContext {
  const ContractParams& params;
  fft::DeviceExecutor& executor;
  TransformBuffers& specimen;  ///< In the buffers of the case.
  CheckCollector& collector;
  Seed seed;

  /// A different one at each call.
  Seed next_seed() { return seed = random_bits(seed, 0); }

  /// A call that must succeed. A failure is a check named after the status, so that a known issue can list it.
  /// A lack of memory throws GpuOutOfMemory instead, unless the trial caused it.
  bool succeeds(cufftResult status, std::string_view doing);
  /// Null if it could not be made, which is then in the minutes.
  std::unique_ptr<fft::CufftPlan> plan(const fft::Transform& transform, const fft::Calling& calling = {});
  /// Executes a plan on new data, and puts the judgement of its output in the minutes.
  void run(const fft::CufftPlan& plan, TransformBuffers& arrays, std::string_view when);
  /// The same with a new plan.
  void run(TransformBuffers& arrays, std::string_view when);
};

/// For all work on the GPU. Throws Error if any has failed.
void wait_for_gpu();

}  // namespace gpuqual::contract
