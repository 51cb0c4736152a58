#pragma once

#include <string>
#include <vector>

#include "analysis/run_set/run_set.hpp"
#include "analysis/run_set/sizes.hpp"
#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {

/// Each case has as many elements as the sizes in its id multiply to.
inline RunBuilder sized_run(const std::vector<std::string>& ids) {
  RunBuilder draft(ids);
  for (auto& one : draft.header.cases) {
    auto& description = one.description;
    description.elements = 1;
    for (const auto& part : size_parts(description.id)) {
      for (const auto axis : part.axes) description.elements *= axis;
    }
  }
  return draft;
}

inline RunBuilder with_versions(RunBuilder draft, const std::string& driver, const std::string& cufft,
                                const std::string& gpu = "Model T") {
  draft.header.machine.gpu.name = gpu;
  draft.header.machine.gpu.driver = driver;
  draft.header.machine.libraries = {{.name = "cufft", .version = cufft}};
  return draft;
}

inline RunSet build_run_set(const std::vector<RunBuilder>& drafts, ReportOptions options = {}) {
  std::vector<RunResult> runs;
  runs.reserve(drafts.size());
  for (const auto& draft : drafts) {
    runs.push_back(result_of(draft.run()));
    // Distinct ids keep identical builders from being recognised as the same run.
    runs.back().id = std::to_string(runs.size());
  }
  return run_set_of(std::move(runs), Privacy::hide, {}, std::move(options));
}

}  // namespace gpuqual::test
