#include "workloads/common/kernels/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/cuda/cuda_spaces.hpp"
#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {

void Workspace::require(std::size_t bytes, std::string_view user) const {
  if (bytes <= left_bytes()) return;
  throw UsageError(fmt::format("{} needs {} of workspace, and {} of the budget is left", user, format_bytes(bytes),
                               format_bytes(left_bytes())));
}

std::size_t Workspace::items_within(std::size_t parts, std::size_t item_bytes, std::size_t wanted,
                                    std::string_view user) const {
  require(item_bytes, user);
  return std::max<std::size_t>(std::min(left_bytes() / parts / item_bytes, wanted), 1);
}

void* Workspace::take_bytes(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  require(bytes, "an array");
  blocks_.push_back(allocate_device_block(bytes));
  used_bytes_ += bytes;
  return blocks_.back().get();
}

}  // namespace gpuqual
