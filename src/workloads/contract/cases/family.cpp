#include "workloads/contract/cases/family.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "workloads/common/cases/described_only.hpp"
#include "workloads/contract/cases/params.hpp"
#include "workloads/fft/cases/describe.hpp"
#include "workloads/fft/cases/support.hpp"
#if GPUQUAL_CUDA
#include "workloads/contract/cases/cuda/contract_case.hpp"
#endif

namespace gpuqual::contract {
namespace {

using fft::Kind;

/// For the trials that hold several arrays, on the GPU and on the host.
constexpr std::uint64_t most_elements = std::uint64_t{1} << 24U;
constexpr std::uint64_t most_cycles = 20000;

void require_suitable(const CaseId& id, ContractTest trial, const fft::Request& request) {
  const auto& transform = request.transform;
  if (transform.is_half() || transform.layout || transform.callback != fft::Callback::none ||
      request.calling != fft::Calling{}) {
    id.refuse("a trial takes f32 or f64, with batch, inplace and inverse; the other options are for the fft family");
  }
  if (trial == ContractTest::overflow) {
    if (transform.elements() <= std::numeric_limits<int>::max()) id.refuse("overflow needs 2^31 elements or more");
    if (!fft::fits_32_bit_planner(transform)) id.refuse("overflow needs a batch and sizes below 2^31 each");
  } else if (transform.elements() > most_elements || transform.method != fft::Method::fftw) {
    id.refuse("only overflow takes more than 2^24 elements, or another reference");
  }
  if (trial == ContractTest::hermitian && transform.kind != Kind::c2r) id.refuse("hermitian is a trial of c2r");
  if (trial == ContractTest::misaligned && transform.kind == Kind::c2c)
    id.refuse("misaligned is a trial of r2c and c2r");
  if (trial == ContractTest::input && transform.inplace) id.refuse("input is a trial of transforms out of place");
}

ContractParams read_order(CaseId& id, std::string& name) {
  const CaseId::Choices trials{"neighbours",     "leak",    "exhaust",   "overflow", "invalid", "repeat",
                               "shared_work",    "input",   "hermitian", "cold",     "traps",   "new_thread",
                               "threads",        "context", "stream",    "callback", "offset",  "misaligned",
                               "work_alignment", "nan",     "subnormal", "planning"};
  const auto index = id.word("trial", trials);
  name = *(trials.begin() + index);
  const auto request = fft::read_request(id);
  ContractParams params{.trial = static_cast<ContractTest>(index), .transform = request.transform};
  require_suitable(id, params.trial, request);
  if (params.trial == ContractTest::leak) params.cycles = id.count("cycles", 400);
  if (params.cycles > most_cycles) id.refuse("cycles is at most " + std::to_string(most_cycles));
  id.exclude_from_seed("here");
  params.apart = needs_own_process(params.trial) && !id.flag("here");
  return params;
}

Description describe(const ContractParams& params, const std::string& name) {
  // A context, and the libraries that a worker maps.
  constexpr std::uint64_t process_bytes = std::uint64_t{1} << 30U;
  auto description = fft::describe_cufft({.transform = params.transform});
  description.traits["trial"] = name;
  description.whole_card = params.trial == ContractTest::leak || params.trial == ContractTest::exhaust;
  description.fresh_process =
      params.trial == ContractTest::exhaust || (needs_own_process(params.trial) && !params.apart);
  if (params.trial == ContractTest::overflow) {
    description.max_device_bytes *= 2;
    return description;
  }
  const auto other = fft::describe_cufft({.transform = longer(params.transform)});
  const std::uint64_t plans = 1 + (params.trial == ContractTest::threads ? trial_threads : 4);
  const auto apart_bytes = params.apart ? process_bytes : 0;
  description.max_device_bytes = plans * std::max(description.max_device_bytes, other.max_device_bytes) + apart_bytes;
  description.host_bytes = plans * std::max(description.host_bytes, other.host_bytes) + apart_bytes;
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  std::string name;
  const auto params = read_order(id, name);
#if GPUQUAL_CUDA
  return make_contract_case(params, describe(params, name), id.canonical());
#else
  return described_only(describe(params, name));
#endif
}

}  // namespace gpuqual::contract
