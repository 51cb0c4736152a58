#include "analysis/run_set/recommendation.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "analysis/compare/components.hpp"
#include "analysis/compare/decision.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/run_verdict.hpp"

namespace gpuqual {
namespace {

/// A comparison of an earlier stack with the one that is being judged.
struct Step {
  std::size_t from = 0;  // the index of the earlier stack
  const Upgrade* upgrade = nullptr;
  Decision decision = Decision::undecided;
  bool is_extra = false;  // true if the history does not have this comparison
};

std::size_t regressions_in(const Step& step) {
  return count_where(step.upgrade->comparison.findings, [](const Finding& one) { return is_regression(one.kind); });
}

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

  /// Moves the extra comparisons that the recommendation cites to `added`, which is to follow `RunSet::upgrades`.
  Recommendation result(std::vector<Upgrade>& added) && {
    for (auto stack = result_.chosen.value_or(0); stack < cited_.size(); ++stack) {
      auto& citing = result_.stacks[stack];
      for (const auto& step : cited_[stack]) {
        auto index = run_set_.upgrades.size() + added.size();
        if (step.is_extra) {
          added.push_back(std::move(*std::ranges::find(extras_, step.upgrade, [](auto& one) { return &one; })));
        } else {
          index = static_cast<std::size_t>(step.upgrade - run_set_.upgrades.data());
        }
        if (citing.upgrade) {
          citing.other_upgrades.push_back(index);
        } else {
          citing.upgrade = index;
        }
      }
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

  /// True if `later` passed, and has every case of `run`.
  [[nodiscard]] bool makes_up_for(std::size_t later, std::size_t run) const {
    return run_status(later) == VerdictStatus::pass &&
           std::ranges::none_of(run_set_.cases, [&](const CaseAcrossRuns& one) {
             return one.in_runs[run].result != nullptr && one.in_runs[later].result == nullptr;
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

  [[nodiscard]] std::tuple<VerdictStatus, std::size_t, std::size_t> main_run_rank(std::size_t run) const {
    return {run_status(run), run_at(run).cases.size(), run};
  }

  void add_stack(RunRange range) {
    Stack stack;
    for (auto run = range.first; run < range.end; ++run) {
      if (counts_for_stack(run, range.end)) stack.runs.push_back(run);
    }
    // Peers may differ in a variable or an unused library, and then their typical GPU is in another stack.
    if (stack.runs.empty()) return;
    stack.main_run = std::ranges::max(stack.runs, {}, [&](std::size_t run) { return main_run_rank(run); });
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
      if (one.detail->added || one.id == copy_case_id) return false;
      if (in_stack(one, stack, [](const CaseResult&) { return true; })) return false;
      bool is_due = result_.chosen && in_stack(one, *result_.chosen, &CaseResult::checked);
      for (std::size_t earlier = 0; earlier < stack && !is_due; ++earlier) {
        // A failure counts, and so does a known bug that only a stack which was passed over has shown.
        is_due = in_stack(one, earlier, &CaseResult::bad) ||
                 (earlier > result_.chosen && in_stack(one, earlier, &CaseResult::went_wrong));
      }
      return is_due && std::ranges::none_of(accepted, [&](const Acceptance& entry) {
               return entry.kind == FindingKind::vanished && entry.pattern.matches(std::string(one.id));
             });
    });
  }

  /// True if comparing `before` with `after` would judge a result or a time that no comparison with `compared` does.
  [[nodiscard]] bool adds_evidence(std::size_t before, std::size_t after,
                                   const std::vector<std::size_t>& compared) const {
    return std::ranges::any_of(run_set_.cases, [&](const CaseAcrossRuns& one) {
      const auto is_new = [&](bool timed) {
        return can_compare(one, before, after, timed) &&
               std::ranges::none_of(compared, [&](std::size_t run) { return can_compare(one, run, after, timed); });
      };
      return !one.detail->added && one.id != copy_case_id && (is_new(false) || is_new(true));
    });
  }

  /// Compares each run of `stack` with as many runs of `from` as its cases need, since they may be split over runs.
  void add_extra_steps(std::vector<Step>& steps, std::size_t from, std::size_t stack) {
    auto earlier = result_.stacks[from].runs;
    std::ranges::sort(earlier, std::greater(), [&](std::size_t run) { return main_run_rank(run); });
    for (const auto after : result_.stacks[stack].runs) {
      std::vector<std::size_t> compared;
      for (const auto& one : steps) {
        if (one.from == from && one.upgrade->after == after) compared.push_back(one.upgrade->before);
      }
      const auto existing = std::ssize(compared);
      for (const auto before : earlier) {
        if (adds_evidence(before, after, compared)) compared.push_back(before);
      }
      for (const auto before : std::span(compared.begin() + existing, compared.end())) {
        const auto& kept = extras_.emplace_back(upgrade_between(run_set_, before, after, compared));
        steps.push_back({from, &kept, decision_on(kept.comparison), true});
      }
    }
  }

  /// Returns the comparisons with earlier stacks: the earliest stack first, and then the most regressions first.
  std::vector<Step> steps_to(std::size_t stack) {
    std::vector<Step> steps;
    for (const auto& upgrade : run_set_.upgrades) {
      const auto from = stack_of_run_.find(upgrade.before);
      const auto to = stack_of_run_.find(upgrade.after);
      if (from != stack_of_run_.end() && to != stack_of_run_.end() && to->second == stack && from->second < stack)
        steps.push_back({from->second, &upgrade, decision_on(upgrade.comparison)});
    }
    if (stack > 0 && result_.stacks[stack].objection == Objection::none) {
      add_extra_steps(steps, result_.chosen.value_or(anchor_), stack);
      add_extra_steps(steps, anchor_, stack);
    }
    std::ranges::stable_sort(steps, std::greater(), regressions_in);
    std::ranges::stable_sort(steps, {}, &Step::from);
    return steps;
  }

  /// True if the user would really take the step. A stack that was passed over is no baseline, unless all were.
  [[nodiscard]] bool is_taken(const Step& step) const {
    return !result_.chosen || result_.stacks[step.from].objection == Objection::none;
  }

  void judge(std::size_t index) {
    const auto steps = steps_to(index);
    const auto cite = [&](const auto& holds) {
      const auto found = std::ranges::find_if(steps, holds);
      if (found == steps.end()) return false;
      cited_[index] = {*found};
      std::ranges::copy_if(steps, std::back_inserter(cited_[index]), [&](const Step& one) {
        return one.from == found->from && one.upgrade != found->upgrade && regressions_in(one) > 0;
      });
      return true;
    };
    auto& stack = result_.stacks[index];
    if (cite([](const Step& one) { return one.decision == Decision::hold_back; }) && stack.objection == Objection::none)
      stack.objection = Objection::held_back;
    if (stack.objection != Objection::none) return;
    const auto is_open = [&](const Step& one) {
      return one.decision == Decision::undecided && is_taken(one) && (!one.is_extra || one.from == result_.chosen);
    };
    if (stack.count = suspect_gpus(index); stack.count > 0) {
      stack.objection = Objection::gpus_stand_out;
      cite([&](const Step& one) { return is_taken(one); });
    } else if (stack.count = missing_gpus(index); stack.count > 0) {
      stack.objection = Objection::lacks_gpus;
      cite([&](const Step& one) { return is_taken(one); });
    } else if (stack.count = missing_cases(index); stack.count > 0) {
      stack.objection = Objection::lacks_cases;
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
    const auto all = std::ranges::equal_range(steps, anchor_, {}, &Step::from);
    return !all.empty() && std::ranges::all_of(all, [](const Step& one) { return one.decision == Decision::adopt; });
  }

  void choose_if_tolerable(std::size_t index) {
    const auto from = cited_[index].front().from;
    result_.chosen = index;
    result_.conditional = true;
    result_.fallback = result_.stacks[from].objection == Objection::none ? std::optional(from) : std::nullopt;
  }

  const RunSet& run_set_;
  Recommendation result_;
  std::map<std::size_t, std::size_t> stack_of_run_;
  std::vector<std::vector<Step>> cited_;  // for each stack, the deciding comparison and then its other ones
  std::deque<Upgrade> extras_;
  std::size_t anchor_ = 0;  // the last stack that was chosen without conditions, or else the first stack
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
