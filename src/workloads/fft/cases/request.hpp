#pragma once

#include <cstdint>

#include "gpuqual/case_id.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

enum class Planner : std::uint8_t { many64, basic, many, xt };
enum class Streaming : std::uint8_t { harness, legacy, own, graph };

/// How cuFFT is called, which changes neither the arrays nor the answer.
struct Calling {
  Planner planner = Planner::many64;
  bool caller_work = false;
  Streaming streaming = Streaming::harness;

  bool operator==(const Calling&) const = default;
};

struct Request {
  Transform transform;
  Calling calling;
};

/// Above this many elements the closed form judges by default. It leaves FFTW the cubes up to 517, and 2^27 + 1.
inline constexpr std::uint64_t most_fftw_elements = (std::uint64_t{1} << 27U) + (std::uint64_t{1} << 22U);

/// The kind, the precision, the shape, and every option but `impl`.
Request read_request(CaseId& id);

}  // namespace gpuqual::fft
