#include "workloads/fft/cases/host_executor.hpp"

#include <mutex>

#include "gpu/memory_space.hpp"
#include "util/parallel.hpp"

namespace gpuqual::fft {

void HostExecutor::write(const Writing& pass) {
  const auto run = [](const auto& one) {
    parallel_for(one.view.array.elements(), [&](std::uint64_t begin, std::uint64_t end) {
      for (auto index = begin; index < end; ++index) one(index);
    });
  };
  std::visit(run, pass);
}

Findings HostExecutor::read(const Reading& pass) {
  Findings total;
  std::mutex merging;
  const auto run = [&](const auto& one) {
    parallel_for(one.view.array.elements(), [&](std::uint64_t begin, std::uint64_t end) {
      Findings part{.visited = end - begin};
      for (auto index = begin; index < end; ++index) one(index, part);
      const std::scoped_lock lock(merging);
      total.merge(part);
    });
  };
  std::visit(run, pass);
  return total;
}

std::unique_ptr<Buffer> HostExecutor::allocate(std::size_t bytes) {
  return std::make_unique<BlockBuffer>(space_, bytes);
}

}  // namespace gpuqual::fft
