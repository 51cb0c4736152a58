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
void try_again(Bench& bench) { bench.run(bench.specimen, "with a second plan"); }

void run_here(Bench& bench) {
  static const std::map<Trial, void (*)(Bench&)> trials{{Trial::neighbours, try_neighbours},
                                                        {Trial::leak, try_leak},
                                                        {Trial::exhaust, try_exhaust},
                                                        {Trial::overflow, try_overflow},
                                                        {Trial::invalid, try_invalid},
                                                        {Trial::repeat, try_repeat},
                                                        {Trial::shared_work, try_shared_work},
                                                        {Trial::input, try_input},
                                                        {Trial::hermitian, try_hermitian},
                                                        {Trial::cold, try_again},
                                                        {Trial::traps, try_again},
                                                        {Trial::new_thread, try_new_thread},
                                                        {Trial::threads, try_threads},
                                                        {Trial::context, try_context},
                                                        {Trial::stream, try_stream},
                                                        {Trial::callback, try_callback},
                                                        {Trial::offset, try_offset},
                                                        {Trial::misaligned, try_misaligned},
                                                        {Trial::work_alignment, try_work_alignment},
                                                        {Trial::nan, try_nan},
                                                        {Trial::subnormal, try_subnormal},
                                                        {Trial::planning, try_planning}};
  trials.at(bench.order.trial)(bench);
}

void run_apart(Trial trial, const std::string& id, Minutes& minutes) {
  const auto result = check_apart(id + "/here");
  const auto& status = result.status;
  if (status.outcome == Outcome::skipped) throw Error("the trial's own process could not run it: " + status.reason);
  const auto clause = "in a process of its own, " + status.reason;
  for (const auto& check : result.checks) {
    minutes.add({.metric = "apart_" + check.metric, .value = check.value, .limit = check.limit}, clause);
  }
  for (const auto& [name, value] : result.observations) {
    if (name.starts_with(behaviour_prefix)) minutes.observe(name.substr(behaviour_prefix.size()), value);
  }
  if (trial == Trial::work_alignment && status.reason.find("cudaErrorMisalignedAddress") != std::string::npos) {
    minutes.observe(misaligned_work_key, "accepted, and then the card faults");
  } else if (status.outcome == Outcome::error) {
    minutes.expect_none("apart_" + std::string(name_of(status.cause)), 1, clause);
  }
}

/// Throws Unsupported if this machine cannot do the test, or cannot do it safely.
void require_capable_machine(const Order& order) {
  if (order.trial == Trial::callback) fft::Callbacks::require();
  if (order.trial == Trial::traps && !Traps::are_supported()) {
    throw Unsupported("this CPU cannot trap floating-point exceptions");
  }
  if (order.trial == Trial::exhaust && (runs_under_wsl() || card_attribute(cudaDevAttrIntegrated) != 0)) {
    throw Unsupported("this GPU allocates from the host's memory, so filling it would exhaust the host");
  }
  if (order.apart && card_attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault) {
    throw Unsupported("the trial needs a second process, and the card takes one at a time");
  }
}

/// An ordinary transform, with the trial after its first execution. So that execution shows the transform to be right
/// when nothing is odd, and the second shows that the trial has harmed neither the library nor the guard bands. The
/// trial is neither timed nor metered.
class ContractCase final : public fft::CufftCase {
 public:
  ContractCase(const Order& order, const Description& description, std::string id)
      : CufftCase({.transform = order.transform}, description), order_(order), id_(std::move(id)) {}

  void allocate(Buffers& buffers) override {
    require_capable_machine(order_);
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
    Minutes minutes;
    if (order_.apart) {
      run_apart(order_.trial, id_, minutes);
    } else {
      fft::DeviceSite site(stream);
      Specimen specimen(transform(), site, input(), output());
      Bench bench{.order = order_, .site = site, .specimen = specimen, .minutes = minutes, .seed = seed};
      try {
        run_here(bench);
      } catch (const CardRefusal&) {
        // Trying again must not hide a wrong answer.
        if (!minutes.has_miss() && std::ranges::all_of(result.checks, passes)) throw;
        minutes.expect_none("unfinished", 1, "the trial ran out of memory");
      }
    }
    minutes.write_to(result);
    return result;
  }

 private:
  [[nodiscard]] bool is_trapping() const { return order_.trial == Trial::traps && !order_.apart; }

  Order order_;
  std::string id_;
  bool tried_ = false;
};

}  // namespace

std::unique_ptr<Case> make_contract_case(const Order& order, const Description& description, const std::string& id) {
  return std::make_unique<ContractCase>(order, description, id);
}

}  // namespace gpuqual::contract
