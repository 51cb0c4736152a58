#include "analysis/run_set/recommendation.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "analysis/compare/components.hpp"
#include "analysis/compare/decision.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/run_set/stack_comparison.hpp"
#include "analysis/run_verdict.hpp"

namespace gpuqual {
namespace {

/// The comparison of an earlier stack with the one that is being judged.
struct Step {
  std::size_t from = 0;  // the index of the earlier stack
  const Upgrade* upgrade = nullptr;
  Decision decision = Decision::undecided;
  bool is_extra = false;  // true if the history compares no runs of the two stacks
};

bool same_stack(const RunResult& a, const RunResult& b) {
  return same_versions(a, b) && std::ranges::none_of(components_of(a, b), [](const Component& one) {
           return one.changed() && (one.kind == Component::Kind::plugin || one.kind == Component::Kind::variable);
         });
}

/// Goes through the stacks of one GPU model in version order, as a user who upgrades whenever that is advisable would.
class StackChooser {
 public:
  StackChooser(const RunSet& run_set, RunRange model) : run_set_(run_set) {
    for (auto first = model.first; first < model.end;) {
      auto end = first + 1;
      while (end < model.end && same_stack(run_at(first), run_at(end))) ++end;
      add_stack({first, end});
      first = end;
    }
    cited_.resize(result_.stacks.size());
    for (std::size_t stack = 0; stack < result_.stacks.size(); ++stack) judge(stack);
  }

  /// Moves the new comparisons that the report needs to `added`, which is to follow `RunSet::upgrades`.
  Recommendation result(std::vector<Upgrade>& added) && {
    std::vector<const Upgrade*> shown;
    for (std::size_t stack = 0; stack < cited_.size(); ++stack) {
      const bool matters = stack >= result_.chosen.value_or(0) || result_.stacks[stack].objection != Objection::none;
      shown.push_back(matters ? cited_[stack].upgrade : nullptr);
    }
    std::map<const Upgrade*, std::size_t> indices;
    for (const auto& one : run_set_.upgrades) indices.emplace(&one, indices.size());
    for (auto& one : made_) {
      const auto is_part = [&](const Upgrade& other) { return one.includes(other); };
      if (std::ranges::count(shown, &one) == 0 && std::ranges::none_of(run_set_.upgrades, is_part)) continue;
      indices.emplace(&one, run_set_.upgrades.size() + added.size());
      added.push_back(std::move(one));
    }
    for (std::size_t stack = 0; stack < shown.size(); ++stack) {
      if (shown[stack] != nullptr) result_.stacks[stack].upgrade = indices.at(shown[stack]);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] const RunResult& run_at(std::size_t index) const { return *run_set_.runs[index]; }

  /// Returns null unless the run is one of enough peers to outvote a bad GPU.
  [[nodiscard]] const PeerGroup* peers_of(std::size_t run) const {
    if (!run_set_.fleet) return nullptr;
    for (const auto& group : run_set_.fleet->groups) {
      if (group.gpus.size() >= min_peers && std::ranges::count(group.gpus, &run_at(run), &GpuStatus::run) > 0)
        return &group;
    }
    return nullptr;
  }

  [[nodiscard]] VerdictStatus run_status(std::size_t run) const {
    const auto* peers = peers_of(run);
    return peers != nullptr && !peers->faults.empty() ? VerdictStatus::fail : judge_run(run_at(run)).status();
  }

  /// True if `other` passed, and has every case and every time of `run`.
  [[nodiscard]] bool makes_up_for(std::size_t other, std::size_t run) const {
    return run_status(other) == VerdictStatus::pass &&
           std::ranges::all_of(run_set_.cases, [&](const CaseAcrossRuns& one) {
             const auto* own = one.in_runs[run].result;
             const auto* repeat = one.in_runs[other].result;
             return own == nullptr || (repeat != nullptr && (own->rounds.empty() || !repeat->rounds.empty()));
           });
  }

  [[nodiscard]] bool counts_for_stack(std::size_t run, std::size_t end) const {
    if (const auto* peers = peers_of(run)) return peers->typical == &run_at(run);
    if (run_status(run) != VerdictStatus::no_verdict) return true;
    for (auto later = run + 1; later < end; ++later) {
      if (makes_up_for(later, run)) return false;
    }
    return true;
  }

  void add_stack(RunRange range) {
    Stack stack;
    for (auto run = range.first; run < range.end; ++run) {
      if (counts_for_stack(run, range.end)) stack.runs.push_back(run);
    }
    // Peers may differ in a variable or an unused library, and then their typical GPU is in another stack.
    if (stack.runs.empty()) return;
    stack.main_run = std::ranges::max(
        stack.runs, {}, [&](std::size_t run) { return std::tuple(run_status(run), run_at(run).cases.size(), run); });
    stack.objection = objection_to_runs(stack);
    for (const auto run : stack.runs) stack_of_run_[run] = result_.stacks.size();
    result_.stacks.push_back(std::move(stack));
  }

  [[nodiscard]] Objection objection_to_runs(const Stack& stack) const {
    if (const auto status = run_status(stack.main_run); status != VerdictStatus::pass)
      return status == VerdictStatus::fail ? Objection::run_failed : Objection::no_verdict;
    const auto tests_gpu = [&](std::size_t run) {
      return std::ranges::any_of(run_at(run).cases,
                                 [](const CaseResult& one) { return one.on_gpu && one.checked() && !one.added; });
    };
    if (std::ranges::none_of(stack.runs, tests_gpu)) return Objection::no_gpu_case;
    const auto is_shard = [&](std::size_t run) { return run_at(run).settings.shard.has_value(); };
    return std::ranges::all_of(stack.runs, is_shard) ? Objection::only_shards : Objection::none;
  }

  [[nodiscard]] std::vector<const GpuStatus*> outliers_of(std::size_t stack) const {
    std::vector<const GpuStatus*> gpus;
    for (const auto run : result_.stacks[stack].runs) {
      const auto* peers = peers_of(run);
      if (peers == nullptr) continue;
      for (const auto& gpu : peers->gpus) {
        if (!gpu.outliers.empty()) gpus.push_back(&gpu);
      }
    }
    return gpus;
  }

  /// A stack may be at fault on only some GPUs. A slow GPU counts unless it was slow before, or nothing came before.
  [[nodiscard]] std::size_t suspect_gpus(std::size_t stack) const {
    std::set<std::string> slow_before;
    if (result_.chosen) {
      for (const auto* gpu : outliers_of(*result_.chosen)) slow_before.insert(gpu_identity(*gpu->run));
    }
    return count_where(outliers_of(stack), [&](const GpuStatus* gpu) {
      return !judge_run(*gpu->run).passed() || (result_.chosen && !slow_before.contains(gpu_identity(*gpu->run)));
    });
  }

  [[nodiscard]] std::set<std::string> gpus_with(std::size_t stack) const {
    std::set<std::string> gpus;
    for (const auto run : result_.stacks[stack].runs) {
      gpus.insert(gpu_identity(run_at(run)));
      const auto* peers = peers_of(run);
      if (peers == nullptr) continue;
      for (const auto& gpu : peers->gpus) gpus.insert(gpu_identity(*gpu.run));
    }
    return gpus;
  }

  /// A GPU of a fleet that has no run with the new stack may be one that the upgrade has broken.
  [[nodiscard]] std::size_t missing_gpus(std::size_t stack) const {
    const auto before = result_.chosen ? gpus_with(*result_.chosen) : std::set<std::string>();
    if (before.size() < min_peers) return 0;
    const auto after = gpus_with(stack);
    return count_where(before, [&](const std::string& gpu) { return !after.contains(gpu); });
  }

  [[nodiscard]] bool in_stack(const CaseAcrossRuns& one, std::size_t stack, const auto& holds) const {
    return std::ranges::any_of(result_.stacks[stack].runs, [&](std::size_t run) {
      const auto* result = one.in_runs[run].result;
      return result != nullptr && std::invoke(holds, *result);
    });
  }

  /// Without this count, a run of three cases would be enough to replace a stack that has passed thousands.
  [[nodiscard]] std::size_t missing_cases(std::size_t stack) const {
    const auto accepted = run_set_.options.acceptances_for(run_at(result_.stacks[stack].main_run).settings);
    return count_where(run_set_.cases, [&](const CaseAcrossRuns& one) {
      if (!is_requested(*one.detail)) return false;
      if (in_stack(one, stack, [](const CaseResult&) { return true; })) return false;
      bool is_due = result_.chosen && in_stack(one, *result_.chosen, &CaseResult::checked);
      for (std::size_t earlier = 0; earlier < stack && !is_due; ++earlier) {
        // A failure counts, and so does a known bug that only a stack which was passed over has shown.
        is_due = in_stack(one, earlier, &CaseResult::bad) ||
                 ((!result_.chosen || earlier > *result_.chosen) && in_stack(one, earlier, &CaseResult::went_wrong));
      }
      return is_due && std::ranges::none_of(accepted, [&](const Acceptance& entry) {
               return entry.kind == FindingKind::vanished && entry.pattern.matches(std::string(one.id));
             });
    });
  }

  /// Without this count, a stack that ran only with `--check-only` would seem free of the slowdowns of the one before.
  [[nodiscard]] std::size_t missing_times(std::size_t stack) const {
    if (!result_.chosen) return 0;
    const auto chosen = *result_.chosen;
    const auto is_timed = [](const CaseResult& result) { return !result.rounds.empty(); };
    return count_where(run_set_.cases, [&](const CaseAcrossRuns& one) {
      return is_requested(*one.detail) && in_stack(one, chosen, is_timed) &&
             in_stack(one, stack, &CaseResult::passed) && !in_stack(one, stack, is_timed) &&
             !in_stack(one, stack, &CaseResult::only_screened);
    });
  }

  /// Returns the first objection that is about a number of GPUs or cases, with that number.
  [[nodiscard]] std::pair<Objection, std::size_t> counted_objection(std::size_t stack) const {
    if (const auto count = suspect_gpus(stack); count > 0) return {Objection::gpus_stand_out, count};
    if (const auto count = missing_gpus(stack); count > 0) return {Objection::lacks_gpus, count};
    if (const auto count = missing_cases(stack); count > 0) return {Objection::lacks_cases, count};
    if (const auto count = missing_times(stack); count > 0) return {Objection::lacks_times, count};
    return {Objection::none, 0};
  }

  /// An incomplete run keeps its own stack from being recommended, but does not spoil a complete one as a baseline.
  [[nodiscard]] std::vector<std::size_t> baseline_runs(std::size_t stack) const {
    const auto& all = result_.stacks[stack].runs;
    auto runs = all;
    std::erase_if(runs, [&](std::size_t run) {
      return run_status(run) == VerdictStatus::no_verdict &&
             std::ranges::any_of(all, [&](std::size_t other) { return makes_up_for(other, run); });
    });
    return runs;
  }

  /// Returns one comparison with each earlier stack that matters, the earliest first.
  std::vector<Step> steps_to(std::size_t stack) {
    std::map<std::size_t, bool> is_extra;
    for (const auto& upgrade : run_set_.upgrades) {
      const auto from = stack_of_run_.find(upgrade.before);
      const auto to = stack_of_run_.find(upgrade.after);
      if (from != stack_of_run_.end() && to != stack_of_run_.end() && to->second == stack && from->second < stack)
        is_extra.emplace(from->second, false);
    }
    if (stack > 0 && result_.stacks[stack].objection == Objection::none) {
      for (const auto from : {result_.chosen.value_or(anchor_), anchor_}) is_extra.emplace(from, true);
    }
    std::vector<Step> steps;
    for (const auto& [from, extra] : is_extra) {
      const auto& upgrade = compare_stacks(run_set_, baseline_runs(from), result_.stacks[stack].runs, made_);
      steps.push_back({from, &upgrade, decision_on(upgrade.comparison), extra});
    }
    return steps;
  }

  /// True if the user would really take the step. A stack that was passed over is no baseline, unless all were.
  [[nodiscard]] bool is_taken(const Step& step) const {
    return !result_.chosen || result_.stacks[step.from].objection == Objection::none;
  }

  /// A step that the user would not take counts only for the failures that it shows, and not for its gaps.
  [[nodiscard]] bool holds_back(const Step& step) const {
    if (is_taken(step)) return step.decision == Decision::hold_back;
    const auto& comparison = step.upgrade->comparison;
    return advice_from(comparison.verdict.only(VerdictStatus::fail), pointers_to(comparison.findings)).decision ==
           Decision::hold_back;
  }

  void judge(std::size_t index) {
    const auto steps = steps_to(index);
    const auto cite = [&](const auto& holds) {
      const auto found = std::ranges::find_if(steps, holds);
      if (found != steps.end()) cited_[index] = *found;
      return found != steps.end();
    };
    auto& stack = result_.stacks[index];
    if (cite([&](const Step& one) { return holds_back(one); }) && stack.objection == Objection::none)
      stack.objection = Objection::held_back;
    if (stack.objection != Objection::none) return;
    const auto is_open = [&](const Step& one) {
      return one.decision == Decision::undecided && is_taken(one) && (!one.is_extra || one.from == result_.chosen);
    };
    std::tie(stack.objection, stack.count) = counted_objection(index);
    if (stack.objection != Objection::none) {
      cite([&](const Step& one) { return is_taken(one); });
    } else if (cite(is_open)) {
      stack.objection = Objection::undecided;
    } else if (cite([&](const Step& one) { return one.decision == Decision::adopt_if_tolerable && is_taken(one); })) {
      choose_if_tolerable(index);
    } else if (result_.conditional && !is_as_good_as_anchor(steps)) {
      // Nothing shows that the regressions of the stack which this one replaces are gone.
      cited_[index] = cited_[result_.chosen.value_or(0)];
      choose_if_tolerable(index);
    } else {
      if (!cite([&](const Step& one) { return one.from == result_.chosen; }))
        cite([](const Step& one) { return one.decision == Decision::adopt; });
      result_.chosen = anchor_ = index;
      result_.conditional = false;
      result_.fallback.reset();
    }
  }

  [[nodiscard]] bool is_as_good_as_anchor(const std::vector<Step>& steps) const {
    return std::ranges::any_of(steps,
                               [&](const Step& one) { return one.from == anchor_ && one.decision == Decision::adopt; });
  }

  void choose_if_tolerable(std::size_t index) {
    const auto from = cited_[index].from;
    result_.chosen = index;
    result_.conditional = true;
    result_.fallback = result_.stacks[from].objection == Objection::none ? std::optional(from) : std::nullopt;
  }

  const RunSet& run_set_;
  Recommendation result_;
  std::map<std::size_t, std::size_t> stack_of_run_;
  std::vector<Step> cited_;   // indexed like the stacks
  std::deque<Upgrade> made_;  // the comparisons that the history does not have
  std::size_t anchor_ = 0;    // the last stack that was chosen without conditions, or else the first stack
};

}  // namespace

void recommend_stacks(RunSet& run_set) {
  std::vector<Upgrade> added;
  for (const auto model : runs_by_model(run_set)) {
    auto recommendation = StackChooser(run_set, model).result(added);
    if (!recommendation.stacks.empty()) run_set.recommendations.push_back(std::move(recommendation));
  }
  for (auto& upgrade : added) run_set.upgrades.push_back(std::move(upgrade));
}

}  // namespace gpuqual
