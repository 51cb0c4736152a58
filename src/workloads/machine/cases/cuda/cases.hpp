#pragma once

#include <cstdint>
#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::machine {

struct Route {
  Place from;
  Place to;
};

/// A copy is verified on the host in chunks of at most this size.
inline constexpr std::uint64_t chunk_bytes = std::uint64_t{64} << 20U;

// Each thread runs several independent chains, to hide the latency of one FMA. There are enough threads that the last,
// partly filled wave of blocks costs under 1% on a GPU with 132 multiprocessors.
inline constexpr std::uint64_t fma_threads = std::uint64_t{1} << 22U;
inline constexpr unsigned fma_chains = 8;
inline constexpr unsigned fma_steps = 2048;
/// Threads this far apart start from the same values, which lets the host recompute every result.
inline constexpr unsigned fma_period = 256;
inline constexpr std::size_t fma_start_count = std::size_t{fma_period} * fma_chains;

/// `description.elements` is the number of 8-byte words to copy.
std::unique_ptr<Case> make_copy_case(const Description& description, Route route);
std::unique_ptr<Case> make_fma_case(const Description& description, Precision precision);
/// `description.elements` is the number of kernels to launch.
std::unique_ptr<Case> make_launch_case(const Description& description);

}  // namespace gpuqual::machine
