#include "workloads/machine/cases/family.hpp"

#include <string>

#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/machine/cases/cuda/cases.hpp"

namespace gpuqual::machine {
namespace {

constexpr bool has_cuda = GPUQUAL_CUDA != 0;
constexpr std::uint64_t word_bytes = sizeof(std::uint64_t);

Description describe_work(std::uint64_t elements, std::uint64_t device_bytes) {
  return {
      .shape = {elements}, .elements = elements, .min_device_bytes = device_bytes, .max_device_bytes = device_bytes};
}

std::unique_ptr<Case> copy_case(CaseId& id, [[maybe_unused]] Route route) {
  const bool within_gpu = route.from == route.to;
  // The default size is far larger than any L2 cache, and makes the latency of starting the copy negligible.
  const auto bytes = id.count("bytes", std::uint64_t{within_gpu ? 1024U : 256U} << 20U);
  if (bytes % word_bytes != 0) id.refuse("bytes must be a multiple of 8");
  const auto device_bytes = within_gpu ? 2 * bytes : bytes;
  auto description = describe_work(bytes / word_bytes, device_bytes);
  description.moved_bytes = device_bytes;
  description.host_bytes = (within_gpu ? 0 : bytes) + std::min(bytes, chunk_bytes);
  if constexpr (has_cuda) return make_copy_case(description, route);
  return described_only(description);
}

std::unique_ptr<Case> fma_case(Precision precision) {
  auto description = describe_work(fma_threads, (fma_threads + fma_start_count) * bytes_of(precision));
  description.traits = {{"precision", std::string(name_of(precision))}};
  description.flops = 2.0 * fma_threads * fma_chains * fma_steps;
  description.host_bytes = fma_threads * bytes_of(precision);
  if constexpr (has_cuda) return make_fma_case(description, precision);
  return described_only(description);
}

std::unique_ptr<Case> launch_case(CaseId& id) {
  constexpr std::uint64_t max_launches = 1'000'000;
  auto description = describe_work(id.count("count", 1000), word_bytes);
  if (description.elements > max_launches) id.refuse("count is at most " + std::to_string(max_launches));
  description.host_driven = true;
  if constexpr (has_cuda) return make_launch_case(description);
  return described_only(description);
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  switch (id.word("kind", {"copy", "upload", "download", "fma", "launch"})) {
    case 0:
      return copy_case(id, {.from = Place::device, .to = Place::device});
    case 1:
      return copy_case(id, {.from = Place::pinned_host, .to = Place::device});
    case 2:
      return copy_case(id, {.from = Place::device, .to = Place::pinned_host});
    case 3:
      return fma_case(id.precision({Precision::f32, Precision::f64}));
    default:
      return launch_case(id);
  }
}

}  // namespace gpuqual::machine
