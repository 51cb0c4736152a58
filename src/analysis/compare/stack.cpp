#include "analysis/compare/stack.hpp"

#include <fmt/ranges.h>

#include "analysis/verdict.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

Clauses version_clauses(const Sides& sides) {
  const auto& before = sides.before.machine;
  const auto& after = sides.after.machine;
  Clauses changed;
  Clauses kept;
  const auto sort = [&](const std::string& name, const std::string& was, const std::string& now, bool moved = false) {
    if (was.empty() || now.empty()) return;
    if (was != now) {
      changed.push_back(fmt::format("{} {} -> {}", name, was, now));
    } else if (moved) {
      changed.push_back(fmt::format("another copy of {} {}", name, now));
    } else {
      kept.push_back(fmt::format("{} {}", name, now));
    }
  };
  sort("driver", before.gpu.driver, after.gpu.driver);
  for (const auto& name : sides.after.libraries) {
    const auto* was = find_library(before.libraries, name);
    const auto* now = find_library(after.libraries, name);
    if (was != nullptr && now != nullptr) sort(name, was->version, now->version, was->path != now->path);
  }
  sort("gpuqual", before.build.revision, after.build.revision);
  sort("its kernels' compiler", before.build.cuda_compiler, after.build.cuda_compiler);
  Clauses clauses;
  if (!changed.empty()) clauses.push_back(fmt::format("{}", fmt::join(changed, ", ")));
  if (changed.empty() && !kept.empty()) clauses.emplace_back("no version changed");
  if (sides.alternated() && !kept.empty()) clauses.push_back(fmt::format("not swapped: {}", fmt::join(kept, ", ")));
  return clauses;
}

}  // namespace

Clauses stack_clauses(const Sides& sides) {
  auto clauses = version_clauses(sides);
  const auto& before = sides.before.settings;
  const auto& after = sides.after.settings;
  if (before.memory_bytes != after.memory_bytes) {
    clauses.push_back(fmt::format("{} before, and {} after", memory_clause(before), memory_clause(after)));
  } else if (after.memory_bytes) {
    clauses.push_back(memory_clause(after));
  }
  for (const auto* run : {&sides.before, &sides.after}) {
    for (const auto& clause : toolkit_fallbacks(run->settings, run->libraries, run->machine.libraries)) {
      clauses.push_back(fmt::format("in the {} run, {}", run == &sides.after ? "later" : "earlier", clause));
    }
  }
  return clauses;
}

bool toolkit_went_unused(const RunSummary& run) {
  const auto used = [&](const Library& one) { return one.from_toolkit && run.libraries.contains(one.name); };
  const bool ran_on_gpu = std::ranges::any_of(run.cases, [](const auto& one) { return one.on_gpu && one.checked(); });
  return !run.settings.toolkit.empty() && !(ran_on_gpu && std::ranges::any_of(run.machine.libraries, used));
}

}  // namespace gpuqual
