#include "workloads/fft/cases/cuda/route.hpp"

#include <memory>
#include <optional>

#include "gpu/cuda/owned.hpp"
#include "gpuqual/cufft.hpp"

namespace gpuqual::fft {
namespace {

struct Execution {
  const CufftPlan& plan;
  void* input;
  void* output;

  void use(cudaStream_t stream) const { check(plan.set_stream(stream), "setting the plan's stream"); }
  void enqueue() const { check(plan.execute(input, output), "executing the transform"); }
};

Route directly(const Execution& execution) {
  return [execution, used = std::optional<cudaStream_t>()](cudaStream_t stream) mutable {
    if (used != stream) execution.use(used.emplace(stream));
    execution.enqueue();
  };
}

/// The stream does not wait for the default one, so a kernel that the library put there would race.
Route by_own_stream(const Execution& execution) {
  const std::shared_ptr own = make_stream(cudaStreamNonBlocking);
  const std::shared_ptr event = make_event(cudaEventDisableTiming);
  execution.use(own.get());
  return [=](cudaStream_t stream) {
    const auto follow = [&](cudaStream_t later, cudaStream_t earlier) {
      check(cudaEventRecord(event.get(), earlier), "recording an event");
      check(cudaStreamWaitEvent(later, event.get()), "joining two streams");
    };
    follow(own.get(), stream);
    execution.enqueue();
    follow(stream, own.get());
  };
}

/// Captured once, before there is any input, so work that escaped the graph is missed.
Route by_graph(const Execution& execution) {
  const std::shared_ptr own = make_stream(cudaStreamNonBlocking);
  execution.use(own.get());
  check(cudaStreamBeginCapture(own.get(), cudaStreamCaptureModeGlobal), "starting to capture a graph");
  const auto executed = execution.plan.execute(execution.input, execution.output);
  cudaGraph_t captured = nullptr;
  const auto ended = cudaStreamEndCapture(own.get(), &captured);
  const Owned<CUgraph_st> graph(captured, cudaGraphDestroy);
  check(executed, "executing the transform into a graph");
  check(ended, "capturing the transform");
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiate(&instance, graph.get(), 0), "instantiating the graph");
  return [own, owner = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)](cudaStream_t stream) {
    check(cudaGraphLaunch(owner.get(), stream), "launching the graph");
  };
}

}  // namespace

Route make_route(Streaming streaming, const CufftPlan& plan, void* input, void* output) {
  const Execution execution{.plan = plan, .input = input, .output = output};
  if (streaming == Streaming::own) return by_own_stream(execution);
  if (streaming == Streaming::graph) return by_graph(execution);
  if (streaming == Streaming::harness) return directly(execution);
  // The harness's stream and the default one wait for each other.
  return [execution](cudaStream_t /*stream*/) { execution.enqueue(); };
}

}  // namespace gpuqual::fft
