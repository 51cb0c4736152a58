#include "analysis/fleet/fleet_comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/ranges.hpp"
#include "analysis/run_verdict.hpp"
#include "analysis/verdict.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using State = GpuVerdict::State;

GpuVerdict verdict_on_new_gpu(const RunResult* run) {
  auto verdict = judge_run(*run);
  const bool passed = verdict.passed();
  verdict.add({.kind = ReasonKind::no_earlier_run});
  return {State::new_gpu, run, nullptr, std::move(verdict), passed};
}

/// Counts the shared findings that satisfy `holds` and are not accepted.
std::size_t count_shared(const ModelVerdict& model, const auto& holds) {
  std::size_t count = 0;
  for (const auto& group : model.groups) {
    for (const auto& one : group.shared) count += one.finding.accepted.empty() && holds(one.finding) ? 1U : 0U;
  }
  return count;
}

void for_each_gpu(ModelVerdict& model, const auto& visit) {
  for (auto& group : model.groups) std::ranges::for_each(group.gpus, visit);
}

/// Withholds the verdict of a GPU that compared far fewer cases than the others, perhaps because it ran another suite.
void flag_partial_comparisons(ModelVerdict& model) {
  const auto common = [](const Comparison& gpu) { return gpu.runs.count(&CasePair::in_both); };
  std::size_t most = 0;
  for_each_gpu(model, [&](const Comparison& gpu) { most = std::max(most, common(gpu)); });
  for_each_gpu(model, [&](Comparison& gpu) {
    if (too_many(most - common(gpu), most)) {
      gpu.verdict.add({.kind = ReasonKind::fewer_cases_than_peer, .count = common(gpu), .total = most});
    }
  });
}

/// Withholds the verdict of a GPU that missed the upgrade: it still has a version that other GPUs were upgraded from,
/// and that none was upgraded to.
void flag_missed_upgrades(std::vector<ModelVerdict>& models) {
  using Version = std::tuple<Component::Kind, std::string, std::string>;
  const auto for_each_component = [&](const auto& visit) {
    for (auto& model : models) {
      for_each_gpu(model, [&](Comparison& gpu) {
        for (const auto& one : components_of(gpu.runs.before, gpu.runs.after)) {
          if (one.kind <= Component::Kind::library) visit(gpu, one);
        }
      });
    }
  };
  std::set<Version> left;
  std::set<Version> reached;
  for_each_component([&](const Comparison& /*gpu*/, const Component& one) {
    if (one.before == one.after) return;
    left.emplace(one.kind, one.name, one.before);
    reached.emplace(one.kind, one.name, one.after);
  });
  for_each_component([&](Comparison& gpu, const Component& one) {
    const Version version{one.kind, one.name, one.after};
    const bool missed = one.before == one.after && left.contains(version) && !reached.contains(version);
    if (missed && !gpu.verdict.has(ReasonKind::not_upgraded)) gpu.verdict.add({.kind = ReasonKind::not_upgraded});
  });
}

Verdict judge_model(const ModelVerdict& model) {
  const auto gpus = gpus_of(model);
  const auto count = [&](const auto& holds) { return count_where(gpus, holds); };
  const auto tolerable = [&](State state) {
    return count([&](const GpuVerdict& gpu) { return gpu.state == state && gpu.tolerable; });
  };
  const auto is_stale = [](const GpuVerdict& gpu) {
    return gpu.verdict.has(ReasonKind::not_upgraded) || gpu.verdict.has(ReasonKind::same_run);
  };
  std::size_t regressed = 0;
  std::size_t excused = 0;
  std::size_t drifting = 0;
  for (const auto& group : model.groups) {
    regressed += group.regressed.size();
    excused += group.excused.size();
    drifting += group.drifting_times;
  }
  using enum ReasonKind;
  Verdict verdict;
  verdict.add_count(shared_regressions,
                    count_shared(model, [](const Finding& one) { return is_regression(one.kind); }));
  verdict.add_count(gpus_with_own_regressions, regressed);
  verdict.add_count(new_gpus_failed, count([](const GpuVerdict& gpu) {
                      return gpu.state == State::new_gpu && gpu.verdict.status() == VerdictStatus::fail;
                    }));
  verdict.add_count(gpus_never_reported, model.missing.size());
  verdict.add_count(gpus_not_upgraded, count(is_stale));
  verdict.add_count(shared_measure_again,
                    count_shared(model, [](const Finding& one) { return one.impact == VerdictImpact::blocking; }));
  verdict.add_count(gpus_without_verdict, count([&](const GpuVerdict& gpu) {
                      return gpu.state != State::missing && gpu.verdict.status() == VerdictStatus::no_verdict &&
                             !gpu.tolerable && !is_stale(gpu);
                    }));
  verdict.add_count(drift_on_many_gpus, drifting);
  verdict.add_count(gpus_excused_by_drift, excused);
  // Among hundreds of GPUs, one is always new or has a busy neighbour.
  const bool many = too_many(tolerable(State::compared) + tolerable(State::new_gpu), gpus.size());
  verdict.add_count(many ? many_gpus_too_noisy : few_gpus_too_noisy, tolerable(State::compared));
  verdict.add_count(many ? many_gpus_without_baseline : few_gpus_without_baseline, tolerable(State::new_gpu));
  return verdict;
}

Verdict judge_fleet(FleetComparison& fleet) {
  bool any_compared = false;
  bool all_copies = true;
  std::map<VerdictStatus, std::size_t> models;
  for (auto& model : fleet.models) {
    ++models[model.verdict.status()];
    for_each_gpu(model, [&](const Comparison& gpu) {
      any_compared = true;
      all_copies = all_copies && gpu.verdict.has(ReasonKind::same_run);
    });
  }
  if (any_compared && all_copies) return {{{.kind = ReasonKind::same_run}}};
  Verdict verdict;
  verdict.add_count(ReasonKind::models_failed, models[VerdictStatus::fail]);
  verdict.add_count(ReasonKind::models_without_verdict, models[VerdictStatus::no_verdict]);
  verdict.add_count(ReasonKind::runs_missing, fleet.absent.size());
  if (fleet.models.empty()) verdict.add({.kind = ReasonKind::no_runs});
  verdict.add_count(ReasonKind::models_passed, models[VerdictStatus::pass]);
  return verdict;
}

}  // namespace

std::vector<GpuVerdict> gpus_of(const ModelVerdict& model) {
  std::vector<GpuVerdict> gpus;
  for (const auto& group : model.groups) {
    std::ranges::transform(group.gpus, std::back_inserter(gpus), [](const Comparison& one) {
      return GpuVerdict{State::compared, &one.runs.after, &one, one.verdict, one.only_noisy()};
    });
  }
  std::ranges::transform(model.missing, std::back_inserter(gpus), [](const RunResult* run) {
    return GpuVerdict{State::missing, run, nullptr, {{{.kind = ReasonKind::no_later_run}}}};
  });
  std::ranges::transform(model.new_gpus, std::back_inserter(gpus), verdict_on_new_gpu);
  return gpus;
}

FleetComparison compare_fleets(const RunList& before, const RunList& after, std::vector<MissingRun> absent,
                               const CompareOptions& options) {
  std::map<std::string, ModelVerdict, NaturalLess> models;
  std::map<std::pair<std::string, UpgradeKey>, std::vector<GpuPair>> groups;
  std::size_t gpus = 0;
  for (const auto& pair : pair_gpus(before, after)) {
    auto& model = models[pair.model()];
    if (pair.before == nullptr) {
      model.new_gpus.push_back(pair.after);
    } else if (pair.after == nullptr) {
      model.missing.push_back(pair.before);
      std::erase_if(absent, [&](const MissingRun& one) {
        return (pair.before->directory + '/').starts_with(one.directory + '/');
      });
    } else {
      groups[{pair.model(), upgrade_key(pair)}].push_back(pair);
      ++gpus;
    }
  }
  for (const auto& [key, pairs] : groups)
    models[key.first].groups.push_back(compare_group(pairs, options, gpus, groups.size()));
  FleetComparison fleet{.absent = std::move(absent)};
  fleet.models.reserve(models.size());
  for (auto& [name, model] : models) {
    model.model = name;
    std::ranges::stable_sort(model.groups, std::greater(), [](const UpgradeGroup& one) { return one.gpus.size(); });
    flag_partial_comparisons(model);
    fleet.models.push_back(std::move(model));
  }
  flag_missed_upgrades(fleet.models);
  for (auto& model : fleet.models) model.verdict = judge_model(model);
  fleet.verdict = judge_fleet(fleet);
  return fleet;
}

}  // namespace gpuqual
