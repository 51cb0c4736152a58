#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "gpuqual/workload.hpp"
#include "workloads/fft/cases/request.hpp"

namespace gpuqual::contract {

/// Each test checks one way in which cuFFT has been reported to fail. `read_params` lists their names in this order.
enum class ContractTest : std::uint8_t {
  neighbours,
  leak,
  exhaust,
  overflow,
  invalid,
  repeat,
  shared_work,
  input,
  hermitian,
  cold,
  traps,
  new_thread,
  threads,
  context,
  stream,
  callback,
  offset,
  misaligned,
  work_alignment,
  nan,
  subnormal,
  planning,
};

/// The parameters that a case id gives.
struct ContractParams {
  ContractTest test = ContractTest::neighbours;
  fft::Transform transform;
  std::uint64_t cycles = 0;    ///< The number of plans that `leak` makes and destroys.
  bool in_subprocess = false;  ///< True if the test needs its own process, which the case must start.
};

/// The test `threads` makes this many plans at once, more than any other test makes.
inline constexpr int concurrent_plans = 8;

/// The name of the observation that the test `work_alignment` makes.
inline constexpr const char* misaligned_work_key = "misaligned_work_area";
/// Comparisons read the text of an observation, so rewording this would report a change against every stored run.
inline constexpr const char* misaligned_work_faults = "accepted, and then the card faults";

/// True for the tests that need a fresh process, or that may leave their process unable to use the GPU.
inline bool needs_own_process(ContractTest test) {
  return test == ContractTest::cold || test == ContractTest::traps || test == ContractTest::work_alignment;
}

/// Adds one element to the last axis, so that cuFFT needs different kernels and tables.
inline fft::Transform longer(fft::Transform transform) {
  ++transform.shape.back();
  return transform;
}

/// This is defined only in a build with CUDA.
std::unique_ptr<Case> make_contract_case(const ContractParams& params, const Description& description,
                                         const std::string& id);

}  // namespace gpuqual::contract
