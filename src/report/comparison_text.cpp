#include "report/comparison_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "analysis/compare/components.hpp"
#include "analysis/ranges.hpp"
#include "report/run_text.hpp"
#include "report/site/names.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

void append(Clauses& to, const Clauses& more) { to.insert(to.end(), more.begin(), more.end()); }

std::string name_of(const Component& component) {
  constexpr std::array names{"driver", "", "gpuqual", "CUDA compiler", "plugin ", ""};
  return names.at(static_cast<std::size_t>(component.kind)) + component.name;
}

Clauses version_clauses(const RunPair& runs) {
  const auto value = [](const std::string& text) { return text.empty() ? "unset" : abridged(text); };
  Clauses changed;
  Clauses kept;
  for (const auto& one : components_of(runs.before, runs.after)) {
    if (one.before != one.after) {
      changed.push_back(fmt::format("{} {} -> {}", name_of(one), value(one.before), value(one.after)));
    } else if (one.other_copy) {
      changed.push_back(fmt::format("another copy of {} {}", name_of(one), one.after));
    } else {
      kept.push_back(fmt::format("{} {}", name_of(one), one.after));
    }
  }
  Clauses clauses;
  if (!changed.empty()) clauses.push_back(fmt::format("{}", fmt::join(changed, ", ")));
  if (changed.empty() && !kept.empty()) clauses.emplace_back("no version changed");
  if (runs.alternated() && !kept.empty())
    clauses.push_back(fmt::format("same on both sides: {}", fmt::join(kept, ", ")));
  return clauses;
}

/// True if both runs loaded the same known version of a library from the same file.
bool is_same_copy(const RunPair& runs, const std::string& name) {
  const auto* before = find_library(runs.before.machine.libraries, name);
  const auto* after = find_library(runs.after.machine.libraries, name);
  return before != nullptr && after != nullptr && !after->version.empty() && before->version == after->version &&
         before->path == after->path;
}

std::string counts_text(const Comparison& comparison) {
  std::size_t timed = 0;
  Clauses parts;
  for (const auto& [trend, count] : comparison.trends) {
    parts.push_back(fmt::format("{} {}", count, name_of(trend)));
    timed += count;
  }
  const auto speed = parts.empty() ? "none timed" : fmt::format("{} timed ({})", timed, fmt::join(parts, ", "));
  return fmt::format("{} of {} cases compared, {}", comparison.compared, comparison.asked, speed);
}

Clauses finding_clauses(const std::vector<Finding>& findings) {
  const auto count = [&](const auto& holds) { return count_where(findings, holds); };
  const auto of_kind = [&](FindingKind kind) { return count([&](const Finding& one) { return one.kind == kind; }); };
  const auto accepted = count([](const Finding& one) { return !one.accepted.empty(); });
  const auto fixed =
      count([](const Finding& one) { return one.kind == FindingKind::fixed && one.pair.before->went_wrong(); });
  Clauses clauses;
  if (const auto known = of_kind(FindingKind::known_unchanged))
    clauses.push_back(counted(known, "known failure") + " unchanged");
  if (fixed > 0) clauses.push_back(counted(fixed, "failure") + " fixed");
  if (accepted > 0) clauses.push_back(counted(accepted, "finding") + " accepted");
  if (const auto changed = of_kind(FindingKind::behaviour)) {
    clauses.push_back("undocumented behaviour changed in " + counted(changed, "case"));
  }
  return clauses;
}

}  // namespace

Clauses software_clauses(const RunPair& runs) {
  auto clauses = version_clauses(runs);
  const auto& before = runs.before.settings;
  const auto& after = runs.after.settings;
  if (before.memory_bytes != after.memory_bytes) {
    clauses.push_back(fmt::format("{} before, and {} after", memory_clause(before), memory_clause(after)));
  } else if (after.memory_bytes) {
    clauses.push_back(memory_clause(after));
  }
  for (const auto& [run, role] : {std::pair(&runs.before, "earlier"), {&runs.after, "later"}}) {
    for (const auto& entry : unexpected_libraries(*run)) {
      const auto& library = *entry.library;
      auto clause =
          entry.kind == UnexpectedLibrary::Kind::not_chosen && is_same_copy(runs, library.name)
              ? fmt::format("{} was not compared: both runs used {}", library_name(library.name), library.version)
              : fmt::format("in the {} run, {}", role, unexpected_library_clause(*run, entry));
      if (std::ranges::count(clauses, clause) == 0) clauses.push_back(std::move(clause));
    }
  }
  return clauses;
}

VerdictText verdict_text(const Comparison& comparison) {
  const auto& runs = comparison.runs;
  auto text = regression_verdict_text(comparison.verdict);
  auto& clauses = text.clauses;
  clauses.push_back(counts_text(comparison));
  if (runs.left_out > 0) clauses.push_back(counted(runs.left_out, "more case") + " of the baseline not requested");
  const auto& gpu = runs.after.machine.gpu.name;
  if (runs.different_gpus()) {
    text.subject = " (different GPUs, not an upgrade)";
    clauses.push_back(fmt::format("{} -> {}", runs.before.machine.gpu.name, gpu));
  } else if (!gpu.empty()) {
    clauses.push_back(gpu);
  }
  if (std::ranges::none_of(runs.pairs, [](const auto& pair) { return pair.both_checked() && pair.after->on_gpu; })) {
    clauses.emplace_back("no GPU case was compared");
  }
  append(clauses, software_clauses(runs));
  // A baseline of the first release cannot say whether it had these variables too.
  if (runs.before.is_of_first_release()) append(clauses, variable_clauses(runs.after));
  append(clauses, finding_clauses(comparison.findings));
  append(clauses, own_known_issues(runs.after.settings));
  return text;
}

}  // namespace gpuqual
