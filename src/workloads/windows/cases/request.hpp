#pragma once

#include <cstdint>
#include <string>

#include "gpuqual/case_id.hpp"
#include "gpuqual/windows.hpp"
#include "workloads/windows/reference/correlation/scenes.hpp"
#include "workloads/windows/reference/extraction/origins.hpp"

namespace gpuqual::windows {

enum class Kind : std::uint8_t { extract, correlate };

/// `tuned`, `loop` and `cpu` implement extraction. The others implement correlation.
enum class Impl : std::uint8_t { tuned, loop, cpu, cufft, fused, fftw };

/// A parsed case id.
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
  /// An upper bound on what `cufft` stores for each window of a chunk: one plane and both images' half spectra.
  [[nodiscard]] std::uint64_t chunk_bytes_per_window() const;
  /// An upper bound on the number of launches (for `loop`) or chunks (for `cufft`). It is 1 for the others.
  [[nodiscard]] std::uint64_t steps() const;
};

/// Parses an id. Throws UsageError if no machine could run it.
Request read_request(CaseId& id);

}  // namespace gpuqual::windows
