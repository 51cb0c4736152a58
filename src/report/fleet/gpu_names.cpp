#include "report/fleet/gpu_names.hpp"

#include <fmt/ranges.h>

namespace gpuqual {

GpuNames::GpuNames(Privacy privacy, const RunList& runs, const std::vector<MissingRun>& absent) : privacy_(privacy) {
  for (const auto* run : in_order(runs)) gpus_.emplace(run, gpus_.size() + 1);
  for (const auto& one : absent) absent_.emplace(one.directory, absent_.size() + 1);
}

std::string GpuNames::of(const RunResult& run) const {
  const auto found = gpus_.find(&run);
  if (found == gpus_.end()) return {};
  return privacy_ == Privacy::keep ? location_of(run) : fmt::format("GPU {}", found->second);
}

std::string GpuNames::of(const MissingRun& missing) const {
  return privacy_ == Privacy::keep ? missing.directory : fmt::format("node {}", absent_.at(missing.directory));
}

std::string GpuNames::text(const RunResult& run, const std::string& text) const {
  return privacy_ == Privacy::keep ? text : Redactor(privacy_, {&run}).text(text);
}

Redactor GpuNames::redactor(const RunResult* before, const RunResult* after) const {
  RunList runs{before, after};
  std::erase(runs, nullptr);
  return {privacy_, runs};
}

std::vector<std::string> GpuNames::explanation() const {
  if (privacy_ == Privacy::keep) return {};
  return {"Node names are replaced by numbers. The terminal shows the names, and --keep-private shows them here."};
}

}  // namespace gpuqual
