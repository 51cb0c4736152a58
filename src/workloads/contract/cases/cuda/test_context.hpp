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

/// Allocates a poisoned buffer with guard bands, `shift_bytes` past an aligned address. Throws GpuOutOfMemory.
std::unique_ptr<GuardedBuffer> make_guarded_buffer(fft::DeviceExecutor& executor, const char* name, Role role,
                                                   std::size_t bytes, std::size_t shift_bytes = 0);

/// The input and output of one transform, which can be filled and verified any number of times.
class TransformBuffers {
 public:
  /// Uses existing buffers.
  TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor, Buffer& input, Buffer& output);
  /// Allocates its own buffers, which start the given numbers of bytes past an aligned address.
  TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor, std::size_t input_shift = 0,
                   std::size_t output_shift = 0);

  [[nodiscard]] const fft::Transform& transform() const { return transform_; }
  [[nodiscard]] Buffer& input() const { return *input_; }
  [[nodiscard]] Buffer& output() const { return *output_; }

  /// Poisons both arrays, and waits for the GPU.
  void poison();
  /// Enqueues the filling of a poisoned input.
  void fill(Seed seed, double scale = 1);
  /// Calls `poison` and `fill`, and waits for the GPU.
  void prepare(Seed seed, double scale = 1);
  [[nodiscard]] cufftResult execute(const fft::CufftPlan& plan) const;
  /// Waits for the GPU, and compares the output with the reference for the latest input. It also checks the guard bands
  /// of its own buffers and, where cuFFT promises it, that the input from `prepare` is unchanged.
  Verification verify();
  /// True if the input is unchanged since `prepare`.
  [[nodiscard]] bool input_is_unchanged() const { return input_hash_ == hash_input(); }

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

/// The state and helpers that every contract test uses.
struct TestContext {
  const ContractParams& params;
  fft::DeviceExecutor& executor;
  TransformBuffers& buffers;  ///< The case's own input and output.
  CheckCollector& collector;
  Seed seed;

  /// Returns a different seed at each call.
  Seed next_seed() { return seed = random_bits(seed, 0); }

  /// Returns true on success. Otherwise it adds a failed check named after the status, so that a known issue can list
  /// it. Running out of memory throws GpuOutOfMemory instead, unless the test caused that on purpose.
  bool succeeds(cufftResult status, std::string_view doing);
  /// Makes a plan. If that fails, it adds a failed check and returns null.
  std::unique_ptr<fft::CufftPlan> plan(const fft::Transform& transform, const fft::Calling& calling = {});
  /// Executes a plan on new data, and adds the checks of its output. `when` starts the diagnosis of a failure.
  void run(const fft::CufftPlan& plan, TransformBuffers& arrays, std::string_view when);
  /// Makes a new plan for `arrays`, and runs it in the same way.
  void run(TransformBuffers& arrays, std::string_view when);
};

/// Waits for all work on the GPU, and throws Error if any of it failed.
void wait_for_gpu();

}  // namespace gpuqual::contract
