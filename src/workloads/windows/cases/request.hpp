#pragma once

#include <cstdint>
#include <string>

#include "gpuqual/case_id.hpp"
#include "gpuqual/windows.hpp"
#include "workloads/windows/reference/correlation/scenes.hpp"
#include "workloads/windows/reference/extraction/origins.hpp"

namespace gpuqual::windows {

enum class Kind : std::uint8_t { extract, correlate };

/// The first three extract, and the others correlate.
enum class Impl : std::uint8_t { tuned, loop, cpu, cufft, fused, fftw };

/// What an id asks for.
struct Request {
  Kind kind = Kind::extract;
  Impl impl = Impl::tuned;
  Problem problem;
  Placement placement = Placement::grid;
  std::uint64_t count = 0;
  Flow flow;
  std::string baseline;  ///< The id of the same work on the CPU.

  [[nodiscard]] bool on_gpu() const { return impl != Impl::cpu && impl != Impl::fftw; }
  [[nodiscard]] std::uint64_t images() const { return kind == Kind::extract ? 1 : 2; }
  [[nodiscard]] std::uint64_t elements() const { return count * problem.window.area(); }
  [[nodiscard]] std::uint64_t table_bytes() const { return placement == Placement::grid ? 0 : count * sizeof(Origin); }
  [[nodiscard]] std::uint64_t output_bytes() const {
    return kind == Kind::extract ? elements() * bytes_of(problem.precision) : count * sizeof(Vector);
  }
  /// At least what `cufft` holds for each window of a chunk: one plane, and the half spectra from both images.
  [[nodiscard]] std::uint64_t chunk_bytes_a_window() const;
  /// How many times, at most, the host has to start more work on the GPU.
  [[nodiscard]] std::uint64_t steps() const;
};

/// Refuses an id that cannot be run on any machine.
Request read_request(CaseId& id);

}  // namespace gpuqual::windows
