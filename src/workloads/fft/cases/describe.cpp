#include "workloads/fft/cases/describe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "suite/traits.hpp"
#include "workloads/fft/cases/support.hpp"
#include "workloads/fft/reference/fftw.hpp"
#include "workloads/fft/reference/verifier.hpp"

namespace gpuqual::fft {
namespace {

constexpr std::uint64_t tables_and_code_bytes = std::uint64_t{64} << 20U;

/// The convention for comparing FFTs, whatever the algorithm really does: 5 N log2 N, and half that for real data.
double nominal_flops(const Transform& transform) {
  return (transform.kind == Kind::c2c ? 5 : 2.5) * static_cast<double>(transform.elements()) *
         std::log2(static_cast<double>(transform.size()));
}

/// What cuFFT may allocate beyond the data. It has kernels for prime factors up to 127, and was seen to need one more
/// complex array for those. For others it uses Bluestein's method, and was seen to hold 16 arrays while planning.
std::uint64_t cufft_work_bound(const Transform& transform) {
  const std::uint64_t arrays = transform.largest_prime_factor() <= largest_radix ? 2 : 20;
  return arrays * transform.elements() * 2 * transform.scalar_bytes() + tables_and_code_bytes;
}

Description describe_work(const Transform& transform) {
  constexpr std::array kinds{"c2c", "r2c", "c2r"};
  constexpr std::array precisions{"f32", "f64", "f16", "bf16"};
  return {.traits = {{"kind", kinds.at(static_cast<std::size_t>(transform.kind))},
                     {"precision", precisions.at(static_cast<std::size_t>(transform.precision))},
                     {factor_trait, std::to_string(transform.largest_prime_factor())}},
          .shape = transform.shape,
          .elements = transform.elements(),
          .flops = nominal_flops(transform),
          .moved_bytes = (transform.input().scalars() + transform.output().scalars()) * transform.scalar_bytes(),
          .host_bytes = transform.method == Method::fftw ? reference_bytes(transform) : 0};
}

}  // namespace

Description describe_fftw(const Transform& transform) {
  auto description = describe_work(transform);
  description.on_gpu = false;
  description.host_bytes +=
      transform.data_bytes() + packing_bytes(transform) + fftw_work_bytes(transform, transform.scalar_bytes());
  return description;
}

Description describe_cufft(const Request& request) {
  const auto& transform = request.transform;
  auto description = describe_work(transform);
  description.libraries = {"cufft"};
  description.unsupported = why_unsupported(request);
  description.min_device_bytes = transform.data_bytes();
  description.max_device_bytes = transform.data_bytes() + packing_bytes(transform) + cufft_work_bound(transform);
  return description;
}

Description describe_staged(const Staging& staging) {
  const auto& transform = staging.transform;
  const auto& problem = staging.problem;
  auto description = describe_work(transform);
  description.libraries = {"cufft"};
  // Three slabs and the work area of Bluestein's method, which grow with the data until they meet the budget.
  constexpr std::uint64_t most_copies = 24;
  const auto workspace_bytes = std::min<std::uint64_t>(problem.budget_bytes, most_copies * transform.data_bytes());
  // cuFFT's tables for a line are no larger than its work area.
  description.max_device_bytes = workspace_bytes + least_budget_bytes(problem) + tables_and_code_bytes;
  description.host_bytes += transform.data_bytes() + (staging.place == Place::host ? workspace_bytes : 0);
  description.traits["memory"] = "bounded";
  description.host_driven = true;
  return description;
}

}  // namespace gpuqual::fft
