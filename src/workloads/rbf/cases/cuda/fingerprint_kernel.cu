#include "gpu/cuda/launch.cuh"
#include "gpuqual/cuda.hpp"
#include "workloads/rbf/cases/fingerprint.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// The number of threads that share a row. Together they read one 32-byte sector of neighbour indices.
constexpr unsigned team = 8;

__global__ void fingerprint_kernel(Fingerprints of, std::uint64_t count, std::uint64_t* to) {
  const unsigned part = threadIdx.x % team;
  const unsigned members = ((1U << team) - 1) << (threadIdx.x % 32 - part);
  for (auto row = first_item() / team; row < count; row += item_stride() / team) {
    auto sum = of.share(row, part, team);
    for (unsigned step = team / 2; step > 0; step /= 2) sum += __shfl_xor_sync(members, sum, step);
    if (part == 0) to[row] = sum;
  }
}

}  // namespace

void write_fingerprints(const Fingerprints& of, std::uint64_t count, std::uint64_t* to, cudaStream_t stream) {
  check(launch(fingerprint_kernel, blocks_for(count * team), threads_per_block, stream, of, count, to),
        "fingerprinting a chunk");
}

}  // namespace gpuqual::rbf::testbed
