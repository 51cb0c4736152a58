#include "report/site/answer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>

#include "analysis/compare/decision.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_verdict.hpp"
#include "report/cell_text.hpp"
#include "report/comparison_text.hpp"
#include "report/run_text.hpp"
#include "report/site/names.hpp"
#include "report/summary/advice.hpp"
#include "report/summary/failures.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// The cases that the runs of a stack checked or failed. A case that went wrong in any of them is a fault.
struct StackCases {
  std::size_t tested = 0;
  CaseList faults;
};

StackCases cases_of(const RunSet& run_set, const Stack& stack) {
  StackCases cases;
  for (const auto& one : run_set.cases) {
    const CaseResult* worst = nullptr;
    for (const auto run : stack.runs) {
      const auto* result = one.in_runs[run].result;
      if (result == nullptr || !(result->passed() || result->went_wrong())) continue;
      if (worst == nullptr || worst->passed() || result->bad()) worst = result;
    }
    if (worst == nullptr) continue;
    ++cases.tested;
    if (worst->went_wrong()) cases.faults.push_back(worst);
  }
  return cases;
}

Row fault_count_row(const StackCases& cases, bool of_fleet) {
  const auto tested = fmt::format("Of {} {}{}", grouped(cases.tested), cases.tested == 1 ? "case" : "cases",
                                  of_fleet ? " on a typical GPU" : "");
  if (cases.faults.empty()) return {"Faults", fmt::format("{}, none goes wrong.", tested)};
  const auto known = count_where(cases.faults, [](const CaseResult* one) { return !one->bad(); });
  auto cause = known == 0 ? "" : fmt::format(" Known library bugs explain {}.", grouped(known));
  if (known == cases.faults.size())
    cause = known == 1 ? " That is a known library bug." : " All are known library bugs.";
  const bool silent = std::ranges::any_of(cases.faults, [](const CaseResult* one) { return is_silently_wrong(*one); });
  return {"Faults",
          fmt::format("{}, {} ({}).{}", tested, count_with_verb(cases.faults.size(), "goes wrong", "go wrong"),
                      symptom_remark(cases.faults), cause),
          silent || known < cases.faults.size() ? Tone::bad : Tone::open};
}

/// Words the recommendation for one GPU model.
class AnswerWriter {
 public:
  AnswerWriter(const RunSet& run_set, const std::vector<RunName>& names, const Recommendation& advice)
      : run_set_(run_set), names_(names), advice_(advice) {}

  [[nodiscard]] Section section() const {
    const auto& main = advice_.main_stack();
    std::vector<Row> rows{{"Why", advice_.chosen ? reason_to_use(main) : reason_against(main)}};
    if (advice_.fallback)
      rows.push_back({"Otherwise", fmt::format("Keep {}.", name_of(advice_.stacks[*advice_.fallback]))});
    if (advice_.chosen) add_later_stacks(rows, *advice_.chosen);
    if (const auto cases = cases_of(run_set_, main); cases.tested > 0)
      rows.push_back(fault_count_row(cases, run_set_.fleet.has_value()));
    if (const auto limits = conditions(main); !limits.empty())
      rows.push_back({"Tested", fmt::format("{}", fmt::join(limits, "; "))});
    if (main.upgrade) add_failed_repeat(rows, upgrade_to(main).joined_before);
    add_failed_repeat(rows, {main.runs.begin(), main.runs.end()});
    const Redactor redactor(run_set_.privacy, all_runs());
    for (auto& row : rows) row.text = redactor.text(std::move(row.text));
    return {.title = names_[main.main_run].gpu, .blocks = {headline(), RowList{.items = std::move(rows)}}};
  }

  [[nodiscard]] std::string objection_to(const Stack& stack) const {
    return Redactor(run_set_.privacy, all_runs()).text(reason_against(stack));
  }

 private:
  [[nodiscard]] const RunResult& run_of(const Stack& stack) const { return *run_set_.runs[stack.main_run]; }

  [[nodiscard]] const Upgrade& upgrade_to(const Stack& stack) const {
    if (!stack.upgrade) throw std::logic_error("the stack cites no comparison");
    return run_set_.upgrades[*stack.upgrade];
  }

  /// Names a stack by the label that its runs share, or else by its run if the versions alone would be ambiguous.
  [[nodiscard]] std::string name_of(const Stack& stack) const {
    const auto& name = names_[stack.main_run];
    const auto has_label = [&](std::size_t run) { return names_[run].label == name.label; };
    if (!name.label.empty() && std::ranges::all_of(stack.runs, has_label))
      return fmt::format("{} ({})", name.label, name.stack);
    const auto is_namesake = [&](const Stack& other) { return names_[other.main_run].stack == name.stack; };
    return count_where(advice_.stacks, is_namesake) > 1 ? fmt::format("{} as in run {}", name.stack, name.number)
                                                        : name.stack;
  }

  /// Two runs of one stack should agree. If they do not, the machine is too unsteady to trust its other comparisons.
  void add_failed_repeat(std::vector<Row>& rows, const std::set<std::size_t>& runs) const {
    const auto found = std::ranges::find_if(run_set_.upgrades, [&](const Upgrade& one) {
      return runs.contains(one.before) && runs.contains(one.after) &&
             one.comparison.verdict.status() == VerdictStatus::fail;
    });
    if (found == run_set_.upgrades.end()) return;
    rows.push_back({"Note",
                    fmt::format("{} has regressions from {}, although both tested the same software.",
                                capitalised(runs_named(names_, {found->after})), runs_named(names_, {found->before})),
                    Tone::open});
  }

  [[nodiscard]] RunList all_runs() const {
    RunList runs;
    for (const auto& stack : advice_.stacks) {
      for (const auto run : stack.runs) runs.push_back(run_set_.runs[run].get());
    }
    return runs;
  }

  [[nodiscard]] Clauses conditions(const Stack& stack) const {
    std::set<std::string> clauses;
    for (const auto run : stack.runs) {
      const auto& result = *run_set_.runs[run];
      for (const auto& part : {variable_clauses(result), own_known_issues(result.settings)})
        clauses.insert(part.begin(), part.end());
    }
    return {clauses.begin(), clauses.end()};
  }

  [[nodiscard]] Paragraph headline() const {
    const auto& main = advice_.main_stack();
    const auto name = name_of(main);
    if (advice_.conditional) return {fmt::format("Use {}, if your jobs tolerate its regressions.", name), Tone::open};
    if (advice_.chosen) {
      const bool silent = std::ranges::any_of(cases_of(run_set_, main).faults,
                                              [](const CaseResult* one) { return is_silently_wrong(*one); });
      return {fmt::format("{} {}{}.", &main == &advice_.stacks.back() ? "Use" : "Stay on", name,
                          silent ? ", and avoid its known bugs" : ""),
              silent ? Tone::open : Tone::good};
    }
    const bool refused = main.objection == Objection::run_failed || main.objection == Objection::held_back;
    const auto tone = refused ? Tone::bad : Tone::open;
    if (run_of(main).machine.gpu.name.empty()) return {"No driver or CUDA release can be recommended.", tone};
    if (advice_.stacks.size() == 1) return {fmt::format("{} is not {}qualified.", name, refused ? "" : "yet "), tone};
    return {fmt::format("None of the {} tested versions can be recommended. The latest is {}.", advice_.stacks.size(),
                        name),
            tone};
  }

  [[nodiscard]] std::string reason_to_use(const Stack& stack) const {
    const std::string own =
        cases_of(run_set_, stack).faults.empty() ? "No case fails. " : "Its faults are all known library bugs. ";
    if (advice_.stacks.size() == 1) return own + "No other version was tested on this GPU.";
    if (!stack.upgrade) return own + "No other version that was tested can be recommended.";
    std::string text;
    const auto& upgrade = upgrade_to(stack);
    const auto& findings = upgrade.comparison.findings;
    const auto regressions = [&](bool accepted) {
      return count_where(
          findings, [&](const Finding& one) { return is_regression(one.kind) && one.accepted.empty() != accepted; });
    };
    if (advice_.conditional) {
      const bool inherited = std::ranges::count(stack.runs, upgrade.after) == 0;
      text = fmt::format("The upgrade from {} to {}{} has {}, of which none is a wrong result.",
                         names_[upgrade.before].change, names_[upgrade.after].change,
                         inherited ? ", on the way to it," : "", counted(regressions(false), "regression"));
    } else if (const auto accepted = regressions(true); accepted > 0) {
      text = fmt::format("The upgrade from {} has no regression but the {} reviewed and accepted.",
                         names_[upgrade.before].change, count_with_verb(accepted, "that was", "that were"));
    } else {
      text = fmt::format("The upgrade from {} has no regression.", names_[upgrade.before].change);
    }
    if (const auto unjudged = unjudged_memory_clauses(upgrade.comparison); !unjudged.empty())
      text += fmt::format(" Not compared: {}.", fmt::join(unjudged, "; "));
    return text + benefit_sentence(pointers_to(findings));
  }

  [[nodiscard]] std::string reason_of_failure(const Stack& stack) const {
    auto failures = cases_of(run_set_, stack).faults;
    std::erase_if(failures, [](const CaseResult* one) { return !one->bad(); });
    const bool has_acceptances = !run_set_.options.acceptances_for(run_of(stack).settings).empty();
    if (!failures.empty()) {
      return fmt::format(
          "{} ({}).{}", count_with_verb(failures.size(), "case fails", "cases fail"), symptom_remark(failures),
          has_acceptances ? " An accept file excuses a change, but only a known issue excuses a failure." : "");
    }
    const auto clauses = clauses_of(judge_run(run_of(stack)).only(VerdictStatus::fail));
    return clauses.empty() ? "Most GPUs of the fleet fail with it."
                           : fmt::format("Its run failed: {}.", as_clause(clauses.front()));
  }

  [[nodiscard]] std::string reason_against(const Stack& stack) const {
    switch (stack.objection) {
      case Objection::run_failed:
        return reason_of_failure(stack);
      case Objection::no_verdict: {
        const auto verdict = judge_run(run_of(stack));
        return fmt::format("Its run has no verdict: {}. {}", as_clause(clauses_of(verdict).front()),
                           advice_without_verdict(verdict));
      }
      case Objection::no_gpu_case:
        return "The cases on the CPU pass, but no GPU was tested.";
      case Objection::only_shards:
        return "Only shards of a run have tested it. Join them with gpuqual merge.";
      case Objection::gpus_stand_out:
        return fmt::format("{} out with it. Find out whether the hardware or the software is the cause.",
                           count_with_verb(stack.count, "GPU stands", "GPUs stand"));
      case Objection::lacks_gpus:
        return fmt::format("{} no run with it. Test the whole fleet before you decide.",
                           count_with_verb(stack.count, "GPU has", "GPUs have"));
      case Objection::undecided: {
        const auto& verdict = upgrade_to(stack).comparison.verdict;
        return fmt::format("The upgrade to it has no verdict: {}. {}", as_clause(clauses_of(verdict).front()),
                           advice_without_verdict(verdict));
      }
      case Objection::lacks_cases:
        return fmt::format(
            "It passes, but has not run {} of the earlier runs' cases. Run those too, or select cases "
            "with --suite or --case.",
            grouped(stack.count));
      case Objection::lacks_times:
        return fmt::format(
            "It passes, but lacks the times of {} that an earlier version timed. Time {} in a run without --check-only "
            "or --survey.",
            counted(stack.count, "case"), stack.count == 1 ? "it" : "them");
      default:
        return reason_to_hold_back(upgrade_to(stack).comparison);
    }
  }

  /// A summary's advice may say "the problems above". The overview does not list them, so this names the first.
  static std::string reason_to_hold_back(const Comparison& comparison) {
    if (advice_from(comparison.verdict, pointers_to(comparison.findings)).obstacle != Obstacle::other_problems)
      return summary_of(comparison).next;
    auto problems = comparison.verdict;
    std::erase_if(problems.reasons, std::not_fn(is_other_problem));
    return fmt::format("The upgrade to it fails, and was not fully compared: {}. Resolve that, and compare again.",
                       as_clause(clauses_of(problems).front()));
  }

  /// Says why the stacks after the chosen one were passed over, the latest first.
  void add_later_stacks(std::vector<Row>& rows, std::size_t chosen) const {
    constexpr std::size_t most = 2;
    const auto later = advice_.stacks.size() - 1 - chosen;
    for (std::size_t shown = 0; shown < std::min(later, most); ++shown) {
      const auto& stack = advice_.stacks[advice_.stacks.size() - 1 - shown];
      const bool refused = stack.objection == Objection::run_failed || stack.objection == Objection::held_back;
      rows.push_back({refused ? "Avoid" : "Not yet", fmt::format("{}. {}", name_of(stack), reason_against(stack)),
                      refused ? Tone::bad : Tone::open});
    }
    if (later > most)
      rows.push_back({"Nor", fmt::format("{} in between.", counted(later - most, "more version")), Tone::open});
  }

  const RunSet& run_set_;
  const std::vector<RunName>& names_;
  const Recommendation& advice_;
};

}  // namespace

std::vector<const Recommendation*> in_reading_order(const RunSet& run_set) {
  auto all = map_to_vector(run_set.recommendations, [](const Recommendation& one) { return &one; });
  std::ranges::stable_sort(all, {}, [&](const Recommendation* one) {
    return std::pair(run_set.runs[one->main_stack().main_run]->machine.gpu.name.empty(), one->stacks.size() == 1);
  });
  return all;
}

std::vector<Section> answer_sections(const RunSet& run_set) {
  const auto names = names_of(run_set);
  return map_to_vector(in_reading_order(run_set), [&](const Recommendation* advice) {
    auto section = AnswerWriter(run_set, names, *advice).section();
    section.half_width = run_set.recommendations.size() > 1;
    return section;
  });
}

std::string objection_text(const RunSet& run_set, const std::vector<RunName>& names, std::size_t run) {
  for (const auto& advice : run_set.recommendations) {
    for (const auto& stack : advice.stacks) {
      if (stack.objection != Objection::none && std::ranges::count(stack.runs, run) > 0)
        return AnswerWriter(run_set, names, advice).objection_to(stack);
    }
  }
  return "";
}

std::vector<Row> stack_fault_rows(const RunSet& run_set, const Stack& stack) {
  const auto runs = map_to_vector(stack.runs, [&](std::size_t run) { return run_set.runs[run].get(); });
  return fault_rows(cases_of(run_set, stack).faults, Redactor(run_set.privacy, runs));
}

}  // namespace gpuqual
