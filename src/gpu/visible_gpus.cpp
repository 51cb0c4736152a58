#include "gpu/visible_gpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "gpu/nvml.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::vector<VisibleGpu> visible_gpus() {
  auto all = nvml_gpus();
  const char* named = std::getenv(visible_gpus_variable);
  if (named == nullptr) return all;
  std::vector<VisibleGpu> gpus;
  for (const auto& piece : split(named, ',')) {
    const std::string selector(trim(piece));
    // CUDA too stops at the first that it cannot read, such as -1.
    if (!parse_unsigned(selector) && !selector.starts_with("GPU-") && !selector.starts_with("MIG-")) break;
    if (std::ranges::count(gpus, selector, &VisibleGpu::selector) > 0) continue;
    // A number counts in CUDA's order, which is not the driver's, and so tells no name.
    const auto known = std::ranges::find_if(all, [&](const auto& one) { return one.selector.starts_with(selector); });
    gpus.push_back({.selector = selector, .name = known == all.end() ? "" : known->name});
    if (const auto index = parse_unsigned(selector); index && !all.empty() && *index >= all.size()) {
      gpus.back().problem = fmt::format("{} names GPU {}, and the driver gives this job {}", visible_gpus_variable,
                                        selector, counted(all.size(), "GPU"));
    }
  }
  return gpus;
}

}  // namespace gpuqual
