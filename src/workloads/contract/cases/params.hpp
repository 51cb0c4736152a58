#pragma once

#include <cstdint>

#include "workloads/fft/cases/request.hpp"

namespace gpuqual::contract {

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

/// What an id asks for.
struct ContractParams {
  ContractTest trial = ContractTest::neighbours;
  fft::Transform transform;
  std::uint64_t cycles = 0;  ///< For `leak`.
  bool apart = false;        ///< The trial needs a process of its own, and this is not it.
};

/// How many plans `threads` makes at once, which is the most of any trial.
inline constexpr int trial_threads = 8;

/// The behaviour that `work_alignment` observes.
inline constexpr const char* misaligned_work_key = "misaligned_work_area";

/// These need a new process, or may leave theirs unable to use the GPU.
inline bool needs_own_process(ContractTest trial) {
  return trial == ContractTest::cold || trial == ContractTest::traps || trial == ContractTest::work_alignment;
}

/// The same with one more element in the last axis, which takes other kernels and tables.
inline fft::Transform longer(fft::Transform transform) {
  ++transform.shape.back();
  return transform;
}

}  // namespace gpuqual::contract
