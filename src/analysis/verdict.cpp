#include "analysis/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "analysis/completeness.hpp"
#include "analysis/figures.hpp"
#include "analysis/libraries.hpp"
#include "analysis/notes.hpp"
#include "analysis/precision.hpp"
#include "analysis/tally.hpp"
#include "core/exit_status.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

/// Takes out the checked cases that only measure a ceiling, which must not stand in for the cases that were asked for.
/// Returns their ids.
std::vector<std::string> remove_ceilings(std::vector<Figures>& cases) {
  // Not every record says whether the copy case was added.
  const bool copy_is_extra = std::ranges::count_if(cases, &Figures::on_gpu) > 1;
  const auto is_ceiling = [&](const Figures& one) {
    return one.checked() && (one.added || (copy_is_extra && one.id == copy_case_id));
  };
  std::vector<std::string> ids;
  for (const auto& one : cases) {
    if (is_ceiling(one)) ids.push_back(one.id);
  }
  std::erase_if(cases, is_ceiling);
  return ids;
}

/// Why even a complete run shows nothing, if that is so.
Clauses lack_of_evidence(const Run& run, std::vector<Figures> cases) {
  const auto ceilings = remove_ceilings(cases);
  const auto besides = ceilings.empty() ? "" : fmt::format(" besides {}", fmt::join(ceilings, " and "));
  const auto tally = tally_of(cases);
  if (tally.checked == 0) return {"nothing was checked" + besides};
  if (run.settings().require_gpu && tally.checked_on_gpu == 0) {
    return {"--require-gpu needs a checked GPU case" + besides};
  }
  return {};
}

std::string counts_text(const Tally& tally) {
  const auto known = tally.known > 0 ? fmt::format(", {} known", tally.known) : "";
  return fmt::format("{} of {} cases checked ({} failed, {}{}, {} skipped, {} timed)", tally.checked, tally.asked,
                     tally.failed, counted(tally.errors, "error"), known, tally.skipped, tally.timed);
}

Clauses card_clauses(const Run& run, const Tally& tally) {
  const auto& gpu = run.latest_gpu().name.empty() ? run.machine().gpu : run.latest_gpu();
  Clauses card;
  if (!gpu.name.empty()) card.push_back(gpu.name);
  if (!gpu.driver.empty()) card.push_back("driver " + gpu.driver);
  Clauses clauses;
  if (!card.empty()) clauses.push_back(fmt::format("{}", fmt::join(card, ", ")));
  if (tally.checked_on_gpu == 0) clauses.emplace_back("no GPU was tested");
  return clauses;
}

}  // namespace

Clauses toolkit_fallbacks(const RunSettings& settings, std::set<std::string> under_test,
                          const std::vector<Library>& mapped) {
  if (settings.toolkit.empty()) return {};
  Clauses clauses;
  for (const auto& library : mapped) {
    if (library.from_toolkit || under_test.erase(library.name) == 0) continue;
    // The default cuSOLVER brings in the cuBLAS that it was built for.
    const bool also_supplied = find_library(mapped, library.name)->from_toolkit;
    clauses.push_back(fmt::format("the default {} was used, {} from --toolkit", library.name,
                                  also_supplied ? "as well as the one" : "not one"));
  }
  return clauses;
}

Clauses own_known_issues(const RunSettings& settings) {
  const auto& files = settings.known_issue_files;
  if (files.empty()) return {};
  return {fmt::format("with the known issues of {}", fmt::join(files, " and "))};
}

std::string_view word_for(int exit_status) {
  if (exit_status == exit_ok) return "PASS";
  return exit_status == exit_no_verdict ? "NO VERDICT" : "FAIL";
}

Verdict judge_run(const Run& run, std::string_view unfinished) {
  const auto cases = figures_of(run);
  const auto tally = tally_of(cases);
  const auto failures = run_failures(run);
  const bool failed = tally.failed > 0 || tally.errors > 0 || !failures.empty();

  auto doubts = run_gaps(run);
  if (!unfinished.empty()) doubts.emplace_back(unfinished);
  const bool incomplete = !doubts.empty();
  if (!failed) {
    if (incomplete) {
      doubts.emplace_back("--resume completes it");
    } else {
      doubts = lack_of_evidence(run, cases);
    }
  }
  int exit_status = doubts.empty() ? exit_ok : exit_no_verdict;
  if (failed) exit_status = exit_failure;

  auto line = fmt::format("{}: {}", word_for(exit_status), counts_text(tally));
  for (const auto& clauses :
       {card_clauses(run, tally), toolkit_fallbacks(run.settings(), libraries_under_test(run), run.libraries()),
        own_known_issues(run.settings()), failures, doubts}) {
    for (const auto& clause : clauses) line.append("; ").append(clause);
  }
  return {.exit_status = exit_status,
          .incomplete = incomplete,
          .line = printable(line),
          .notes = notes_on(run, cases),
          .fitness = fitness_as_baseline(run, exit_status)};
}

}  // namespace gpuqual
