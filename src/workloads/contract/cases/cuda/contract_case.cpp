#include "workloads/contract/cases/cuda/contract_case.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "gpu/cuda/current_gpu.hpp"
#include "util/host.hpp"
#include "workloads/contract/cases/cuda/apart.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"
#include "workloads/contract/cases/traps.hpp"
#include "workloads/fft/cases/cuda/cufft_case.hpp"

namespace gpuqual::contract {
namespace {

/// For the trials whose point is the process that the ordinary execution ran in.
void try_again(TestContext& context) { context.run(context.specimen, "with a second plan"); }

void run_here(TestContext& context) {
  static const std::map<ContractTest, void (*)(TestContext&)> trials{{ContractTest::neighbours, try_neighbours},
                                                                     {ContractTest::leak, try_leak},
                                                                     {ContractTest::exhaust, try_exhaust},
                                                                     {ContractTest::overflow, try_overflow},
                                                                     {ContractTest::invalid, try_invalid},
                                                                     {ContractTest::repeat, try_repeat},
                                                                     {ContractTest::shared_work, try_shared_work},
                                                                     {ContractTest::input, try_input},
                                                                     {ContractTest::hermitian, try_hermitian},
                                                                     {ContractTest::cold, try_again},
                                                                     {ContractTest::traps, try_again},
                                                                     {ContractTest::new_thread, try_new_thread},
                                                                     {ContractTest::threads, try_threads},
                                                                     {ContractTest::context, try_context},
                                                                     {ContractTest::stream, try_stream},
                                                                     {ContractTest::callback, try_callback},
                                                                     {ContractTest::offset, try_offset},
                                                                     {ContractTest::misaligned, try_misaligned},
                                                                     {ContractTest::work_alignment, try_work_alignment},
                                                                     {ContractTest::nan, try_nan},
                                                                     {ContractTest::subnormal, try_subnormal},
                                                                     {ContractTest::planning, try_planning}};
  trials.at(context.params.trial)(context);
}

void run_apart(ContractTest trial, const std::string& id, CheckCollector& collector) {
  const auto result = check_apart(id + "/here");
  const auto& status = result.status;
  if (status.outcome == Outcome::skipped) throw Error("the trial's own process could not run it: " + status.reason);
  const auto clause = "in a process of its own, " + status.reason;
  for (const auto& check : result.checks) {
    collector.add({.metric = "apart_" + check.metric, .value = check.value, .limit = check.limit}, clause);
  }
  for (const auto& [name, value] : result.observations) {
    if (name.starts_with(behaviour_prefix)) collector.observe(name.substr(behaviour_prefix.size()), value);
  }
  if (trial == ContractTest::work_alignment && status.reason.find("cudaErrorMisalignedAddress") != std::string::npos) {
    collector.observe(misaligned_work_key, "accepted, and then the GPU faults");
  } else if (status.outcome == Outcome::error) {
    collector.expect_none("apart_" + std::string(name_of(status.cause)), 1, clause);
  }
}

/// Throws Unsupported if this machine cannot do the test, or cannot do it safely.
void require_capable_machine(const ContractParams& params) {
  if (params.trial == ContractTest::callback) fft::Callbacks::require();
  if (params.trial == ContractTest::traps && !Traps::are_supported()) {
    throw Unsupported("this CPU cannot trap floating-point exceptions");
  }
  if (params.trial == ContractTest::exhaust && (runs_under_wsl() || gpu_attribute(cudaDevAttrIntegrated) != 0)) {
    throw Unsupported("this GPU allocates from the host's memory, so filling it would exhaust the host");
  }
  if (params.apart && gpu_attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault) {
    throw Unsupported("the trial needs a second process, and the GPU takes one at a time");
  }
}

/// An ordinary transform, with the trial after its first execution. So that execution shows the transform to be right
/// when nothing is odd, and the second shows that the trial has harmed neither the library nor the guard bands. The
/// trial is neither timed nor metered.
class ContractCase final : public fft::CufftCase {
 public:
  ContractCase(const ContractParams& params, const Description& description, std::string id)
      : CufftCase({.transform = params.transform}, description), params_(params), id_(std::move(id)) {}

  void allocate(Buffers& buffers) override {
    require_capable_machine(params_);
    CufftCase::allocate(buffers);
  }

  Plan plan(Stream stream) override {
    const Traps traps(is_trapping());
    return CufftCase::plan(stream);
  }

  void launch(Stream stream) override {
    const Traps traps(is_trapping());
    CufftCase::launch(stream);
  }

  Verification verify(Seed seed, Stream stream) override {
    auto result = CufftCase::verify(seed, stream);
    if (std::exchange(tried_, true)) return result;
    CheckCollector collector;
    if (params_.apart) {
      run_apart(params_.trial, id_, collector);
    } else {
      fft::DeviceExecutor executor(stream);
      TransformBuffers specimen(transform(), executor, input(), output());
      TestContext context{
          .params = params_, .executor = executor, .specimen = specimen, .collector = collector, .seed = seed};
      try {
        run_here(context);
      } catch (const GpuOutOfMemory&) {
        // Trying again must not hide a wrong answer.
        if (!collector.has_miss() && std::ranges::all_of(result.checks, passes)) throw;
        collector.expect_none("unfinished", 1, "the trial ran out of memory");
      }
    }
    collector.write_to(result);
    return result;
  }

 private:
  [[nodiscard]] bool is_trapping() const { return params_.trial == ContractTest::traps && !params_.apart; }

  ContractParams params_;
  std::string id_;
  bool tried_ = false;
};

}  // namespace

std::unique_ptr<Case> make_contract_case(const ContractParams& params, const Description& description,
                                         const std::string& id) {
  return std::make_unique<ContractCase>(params, description, id);
}

}  // namespace gpuqual::contract
