#include "workloads/contract/cases/family.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/contract/cases/params.hpp"
#include "workloads/fft/cases/describe.hpp"

namespace gpuqual::contract {
namespace {

using fft::Kind;

/// Tests hold several arrays at once, on the GPU and on the host, so their size is limited.
constexpr std::uint64_t most_elements = std::uint64_t{1} << 24U;
constexpr std::uint64_t most_cycles = 20000;

void require_suitable(const CaseId& id, ContractTest test, const fft::Request& request) {
  const auto& transform = request.transform;
  if (transform.is_half() || transform.layout || transform.callback != fft::Callback::none ||
      request.calling != fft::Calling{}) {
    id.refuse(
        "a contract test takes only f32 or f64, batch, inplace and inverse. Use the fft family for other options.");
  }
  if (test == ContractTest::overflow) {
    if (transform.elements() <= std::numeric_limits<int>::max()) id.refuse("overflow needs 2^31 elements or more");
    if (!fft::fits_32_bit_planner(transform)) id.refuse("overflow needs a batch and sizes below 2^31 each");
  } else if (transform.elements() > most_elements || transform.method != fft::Method::fftw) {
    id.refuse("only overflow takes more than 2^24 elements, or another reference");
  }
  if (test == ContractTest::hermitian && transform.kind != Kind::c2r) id.refuse("hermitian is only for c2r");
  if (test == ContractTest::misaligned && transform.kind == Kind::c2c) id.refuse("misaligned is only for r2c and c2r");
  if (test == ContractTest::input && transform.inplace) id.refuse("input is only for transforms that are out of place");
}

ContractParams read_params(CaseId& id, std::string& name) {
  const CaseId::Choices tests{"neighbours",     "leak",    "exhaust",   "overflow", "invalid", "repeat",
                              "shared_work",    "input",   "hermitian", "cold",     "traps",   "new_thread",
                              "threads",        "context", "stream",    "callback", "offset",  "misaligned",
                              "work_alignment", "nan",     "subnormal", "planning"};
  const auto index = id.word("test", tests);
  name = *(tests.begin() + index);
  const auto request = fft::read_request(id);
  ContractParams params{.test = static_cast<ContractTest>(index), .transform = request.transform};
  require_suitable(id, params.test, request);
  if (params.test == ContractTest::leak) params.cycles = id.count("cycles", 400);
  if (params.cycles > most_cycles) id.refuse("cycles is at most " + std::to_string(most_cycles));
  id.exclude_from_seed("here");
  params.in_subprocess = needs_own_process(params.test) && !id.flag("here");
  return params;
}

Description describe(const ContractParams& params, const std::string& name) {
  // A subprocess needs this much for its CUDA context and the libraries that it loads.
  constexpr std::uint64_t process_bytes = std::uint64_t{1} << 30U;
  auto description = fft::describe_cufft({.transform = params.transform});
  description.traits["trial"] = name;
  description.whole_card = params.test == ContractTest::leak || params.test == ContractTest::exhaust;
  description.fresh_process =
      params.test == ContractTest::exhaust || (needs_own_process(params.test) && !params.in_subprocess);
  if (params.test == ContractTest::overflow) {
    description.max_device_bytes *= 2;
    return description;
  }
  const auto other = fft::describe_cufft({.transform = longer(params.transform)});
  const std::uint64_t plans = 1 + (params.test == ContractTest::threads ? concurrent_plans : 4);
  const auto subprocess_bytes = params.in_subprocess ? process_bytes : 0;
  description.max_device_bytes =
      plans * std::max(description.max_device_bytes, other.max_device_bytes) + subprocess_bytes;
  description.host_bytes = plans * std::max(description.host_bytes, other.host_bytes) + subprocess_bytes;
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  std::string name;
  const auto params = read_params(id, name);
#if GPUQUAL_CUDA
  return make_contract_case(params, describe(params, name), id.canonical());
#else
  return described_only(describe(params, name));
#endif
}

}  // namespace gpuqual::contract
