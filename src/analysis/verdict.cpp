#include "analysis/verdict.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "analysis/figures.hpp"
#include "analysis/notes.hpp"
#include "analysis/precision.hpp"
#include "analysis/tally.hpp"
#include "core/exit_status.hpp"
#include "core/quantity.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

/// Why even a complete run shows nothing, if that is so. A case that only measures a ceiling must not stand in for the
/// cases that were asked for.
Clauses lack_of_evidence(const Run& run, const std::vector<Figures>& cases) {
  // Not every record says whether the copy case was added.
  const bool copy_is_extra = std::ranges::count_if(cases, &Figures::on_gpu) > 1;
  std::vector<std::string> ceilings;
  bool checked = false;
  bool checked_on_gpu = false;
  for (const auto& one : cases) {
    if (!one.checked()) continue;
    if (one.added || (copy_is_extra && one.id == copy_case_id)) {
      ceilings.push_back(one.id);
    } else {
      checked = true;
      checked_on_gpu = checked_on_gpu || one.on_gpu;
    }
  }
  const auto besides = ceilings.empty() ? "" : fmt::format(" besides {}", fmt::join(ceilings, " and "));
  if (!checked) return {"nothing was checked" + besides};
  if (run.settings().require_gpu && !checked_on_gpu) return {"--require-gpu needs a checked GPU case" + besides};
  return {};
}

std::string counts_text(const Tally& tally) {
  const auto known = tally.known > 0 ? fmt::format(", {} known", tally.known) : "";
  return fmt::format("{} of {} cases checked ({} failed, {}{}, {} skipped, {} timed)", tally.checked, tally.asked,
                     tally.failed, counted(tally.errors, "error"), known, tally.skipped, tally.timed);
}

/// After a semicolon; empty if there is no card.
std::string card_clause(const Run& run) {
  const auto& gpu = run.latest_gpu().name.empty() ? run.machine().gpu : run.latest_gpu();
  Clauses card;
  if (!gpu.name.empty()) card.push_back(gpu.name);
  if (!gpu.driver.empty()) card.push_back("driver " + gpu.driver);
  return card.empty() ? "" : fmt::format("; {}", fmt::join(card, ", "));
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

std::string memory_clause(const RunSettings& settings) {
  return settings.memory_bytes ? "under --memory " + memory_size_word(*settings.memory_bytes) : "with the whole card";
}

std::string_view word_for(int exit_status) {
  if (exit_status == exit_ok) return "PASS";
  return exit_status == exit_no_verdict ? "NO VERDICT" : "FAIL";
}

int graver(int one, int other) {
  return one == exit_ok || other == exit_ok ? std::max(one, other) : std::min(one, other);
}

Verdict judge_run(const Run& run, std::string_view unfinished) {
  return judge_run(run, figures_of(run), summarise(run), unfinished);
}

Verdict judge_run(const Run& run, const std::vector<Figures>& cases, const RunSummary& summary,
                  std::string_view unfinished) {
  const auto tally = tally_of(cases);
  const auto& failures = summary.failures;
  const bool failed = tally.failed > 0 || tally.errors > 0 || !failures.empty();

  auto doubts = summary.gaps;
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

  Clauses caveats;
  if (tally.checked_on_gpu == 0) caveats.emplace_back("no GPU was tested");
  if (const auto& shard = run.settings().shard) caveats.push_back("only shard " + shard_text(*shard));
  if (const auto shards = run.settings().merged_shards) {
    caveats.push_back("merged from " + counted(static_cast<std::size_t>(*shards), "shard"));
  }
  if (run.settings().memory_bytes) caveats.push_back(memory_clause(run.settings()));
  for (const auto& clauses : {toolkit_fallbacks(run.settings(), summary.libraries, run.libraries()),
                              own_known_issues(run.settings()), failures, doubts}) {
    caveats.insert(caveats.end(), clauses.begin(), clauses.end());
  }
  auto line = fmt::format("{}: {}{}", word_for(exit_status), counts_text(tally), card_clause(run));
  for (const auto& clause : caveats) line.append("; ").append(clause);
  return {.exit_status = exit_status,
          .incomplete = incomplete,
          .line = printable(line),
          .caveats = std::move(caveats),
          .notes = notes_on(run, cases),
          .fitness = fitness_as_baseline(summary, exit_status)};
}

}  // namespace gpuqual
