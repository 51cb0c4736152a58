#include <fmt/format.h>

#include <array>
#include <cfenv>
#include <deque>
#include <future>
#include <latch>
#include <vector>

#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/runtime.hpp"
#include "gpu/shared_library.hpp"
#include "gpuqual/errors.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"

namespace gpuqual::contract {
namespace {

/// The state of a thread that cuFFT must not change.
struct ThreadState {
  int device = 0;
  void* context = nullptr;
  int rounding = 0;
  int traps = 0;

  bool operator==(const ThreadState&) const = default;
};

ThreadState thread_state() {
  int (*current_context)(void**) = nullptr;
  SharedLibrary("libcuda.so.1").bind(current_context, "cuCtxGetCurrent");
  ThreadState now{.rounding = std::fegetround(), .traps = fegetexcept()};
  // The context is read first, because any call of the CUDA runtime would make one current.
  if (current_context(&now.context) != 0) throw Error("asking for the current context failed");
  now.device = current_device();
  return now;
}

/// Plans and executes in a stream of the thread's own. Returns the first status that is an error, if any.
cufftResult transform_alone(const TransformBuffers& arrays, int device, std::latch& start) {
  start.arrive_and_wait();
  check(cudaSetDevice(device), "choosing the device on a thread");
  const auto stream = make_stream(cudaStreamNonBlocking);
  fft::CufftPlan plan({.transform = arrays.transform()});
  auto status = plan.make();
  if (status == CUFFT_SUCCESS) status = plan.set_stream(stream.get());
  if (status == CUFFT_SUCCESS) status = arrays.execute(plan);
  check(cudaStreamSynchronize(stream.get()), "a thread's transform");
  return status;
}

}  // namespace

void test_new_thread(TestContext& context) {
  constexpr std::string_view when = "as a new thread's first CUDA call";
  const auto plan = context.plan(context.params.transform);
  if (!plan) return;
  context.buffers.prepare(context.next_seed());
  const auto status = std::async(std::launch::async, [&] { return context.buffers.execute(*plan); }).get();
  if (context.succeeds(status, fmt::format("executing {}", when)))
    context.collector.add_output(context.buffers.verify(), when);
}

void test_threads(TestContext& context) {
  constexpr int rounds = 2;
  std::deque<TransformBuffers> all_buffers;
  for (int thread = 0; thread < concurrent_plans; ++thread) {
    all_buffers.emplace_back(thread % 2 == 0 ? context.params.transform : longer(context.params.transform),
                             context.executor);
  }
  for (int round = 0; round < rounds; ++round) {
    for (auto& arrays : all_buffers) arrays.prepare(context.next_seed());
    std::latch start(concurrent_plans);
    std::array<std::future<cufftResult>, concurrent_plans> threads;
    for (std::size_t index = 0; index < threads.size(); ++index) {
      threads[index] = std::async(std::launch::async, transform_alone, std::cref(all_buffers[index]), current_device(),
                                  std::ref(start));
    }
    for (const auto& thread : threads) thread.wait();
    for (std::size_t index = 0; index < threads.size(); ++index) {
      if (!context.succeeds(threads[index].get(), "planning or executing beside other threads")) continue;
      context.collector.add_output(all_buffers[index].verify(), "beside other threads");
    }
  }
}

void test_context(TestContext& context) {
  context.buffers.prepare(context.next_seed());
  // The case has planned once already, and a mode that the library set then would not change again.
  std::fesetround(FE_TONEAREST);
  fedisableexcept(FE_ALL_EXCEPT);
  const auto before = thread_state();
  const auto unchanged_by = [&](std::string_view step) {
    context.collector.expect_none("state_changed", thread_state() == before ? 0 : 1,
                                  fmt::format("{} changed the thread's device, context or floating-point modes", step));
  };
  auto plan = context.plan(context.params.transform);
  unchanged_by("planning");
  if (!plan || !context.succeeds(context.buffers.execute(*plan), "executing")) return;
  unchanged_by("executing");
  wait_for_gpu();
  plan.reset();
  unchanged_by("destroying the plan");
  context.collector.add_output(context.buffers.verify(), "after its plan was destroyed");
}

// The input arrives late in the stream, so a kernel that the library put in another one would read poison.
void test_stream(TestContext& context) {
  constexpr std::uint64_t delay_ns = 10'000'000;
  const auto stream = make_stream(cudaStreamNonBlocking);
  fft::DeviceExecutor executor(stream.get());
  TransformBuffers arrays(context.params.transform, executor, context.buffers.input(), context.buffers.output());
  const auto plan = context.plan(context.params.transform);
  if (!plan || !context.succeeds(plan->set_stream(stream.get()), "setting the stream")) return;
  // The first execution may load code, which waits for every stream.
  context.run(*plan, arrays, "in a stream of its own");

  const auto gate = executor.space().allocate(sizeof(Gate));
  executor.space().fill_pattern({gate.get(), sizeof(Gate)}, {});
  arrays.poison();
  check(wait_at_gate(block_as<Gate>(gate), delay_ns, stream.get()), "delaying a stream");
  arrays.fill(context.next_seed());
  const bool executed = context.succeeds(arrays.execute(*plan), "executing in a busy stream");
  wait_for_gpu();
  if (executed) context.collector.add_output(arrays.verify(), "in a stream that was still busy with the input");
}

}  // namespace gpuqual::contract
