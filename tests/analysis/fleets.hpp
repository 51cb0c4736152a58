#pragma once

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <random>

#include "analysis/fleet/gpus.hpp"
#include "tests/analysis/run_sets.hpp"

namespace gpuqual::test {

/// Standard deviations of the logarithm of a time.
struct Noisiness {
  double between_gpus = 0.01;
  double between_runs = 0.003;
  double between_rounds = 0.004;
};

/// Made-up nodes, "node1" and so on, with a GPU each. A GPU keeps its own speed whatever the seed.
struct FleetBuilder {
  std::vector<RunBuilder> drafts;

  FleetBuilder(int nodes, unsigned seed, const std::string& driver = "1", Noisiness noise = {}, int cases = 20) {
    std::mt19937 of_gpus;
    std::mt19937 of_runs(seed);
    const auto factor = [](std::mt19937& from, double deviation) {
      return std::exp(deviation * std::normal_distribution()(from));
    };
    for (int node = 1; node <= nodes; ++node) {
      auto& draft = drafts.emplace_back(with_versions(RunBuilder(numbered(cases)), driver, "9"));
      draft.header.started += std::to_string(seed);
      draft.header.machine.host.name = fmt::format("node{}", node);
      draft.header.machine.gpu.uuid = fmt::format("0123-{}", node);
      const double own = factor(of_gpus, noise.between_gpus);
      for (const auto& id : numbered(cases)) {
        const double today = own * factor(of_runs, noise.between_runs);
        draft.each_round(
            id, [&](TimingResult& round) { round.samples_ms = {today * factor(of_runs, noise.between_rounds)}; });
      }
    }
  }

  RunBuilder& node(int number) { return drafts.at(static_cast<std::size_t>(number - 1)); }

  /// Returns the runs, each in a directory named after its host.
  [[nodiscard]] RunList runs() {
    RunList list;
    for (const auto& draft : drafts) {
      list.push_back(&summaries.emplace_back(result_of(draft.run())));
      summaries.back().directory = draft.header.machine.host.name;
    }
    return list;
  }

  std::deque<RunResult> summaries;
};

inline void slow_all(RunBuilder& draft, double ratio) {
  for (auto& round : draft.rounds) round.samples_ms.front() *= ratio;
}

}  // namespace gpuqual::test
