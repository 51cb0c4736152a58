#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <set>

#include "analysis/merge/shards.hpp"
#include "analysis/run_verdict.hpp"
#include "cli/comparing.hpp"
#include "cli/final_verdict.hpp"
#include "report/report.hpp"
#include "report/run_text.hpp"
#include "results/run_finder.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "util/terminal.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::vector<ShardRun> read_shards(const std::vector<std::string>& arguments, Verdict& verdict) {
  std::vector<ShardRun> shards;
  for (const auto& path : find_runs(arguments).runs) {
    try {
      auto run = read_run(path);
      // The output of an earlier merge may be in the same directory as the shards.
      if (!run.settings().merged_shards) shards.push_back({run_directory(path).string(), std::move(run)});
    } catch (const UsageError& unreadable) {
      // A job that was stopped at once leaves an empty record.
      verdict.add({.kind = holds_record(path) ? ReasonKind::shard_empty : ReasonKind::usage_error,
                   .subject = unreadable.what()});
    }
  }
  return shards;
}

/// Given a directory of baselines, each shard chose the one for its own GPU. The merged run needs them all to agree.
void check_shard_baselines(const std::vector<ShardRun>& shards, Verdict& verdict) {
  const auto& against = shards.front().run.settings().against;
  if (against.empty()) return;
  try {
    std::set<std::string> gpus;
    std::set<std::string> chosen;
    for (const auto& one : shards) {
      const auto& gpu = one.run.latest_gpu();
      if (gpus.insert(gpu.uuid).second) chosen.insert(choose_baseline(against, gpu, {}));
    }
    read_for_comparison(*chosen.begin());
    if (chosen.size() == 1) return;
    verdict.add({.kind = ReasonKind::shard_baselines_differ, .names = {chosen.begin(), chosen.end()}});
  } catch (const UsageError& lost) {
    verdict.add({.kind = ReasonKind::shard_baseline_unusable, .subject = lost.what()});
  }
}

/// Explains why the shards cannot be merged. A failure that a shard recorded still makes the verdict a failure.
int refuse(Verdict verdict, const std::vector<ShardRun>& shards, const Terminal& terminal) {
  for (const auto& reason : verdict.reasons) {
    std::cerr << printable(reason_text(reason)) << (reason.kind == ReasonKind::shard_unfinished ? "\n" : ".\n");
  }
  for (const auto& [name, record] : shards) {
    const auto run = result_of(record);
    const auto own = judge_run(run);
    if (own.status() != VerdictStatus::fail) continue;
    std::cerr << printable(name) << ": "
              << verdict_line(run_text(run, own, Privacy::keep).verdict, terminal_of(STDERR_FILENO));
    verdict.include(own);
  }
  const VerdictText text{.status = verdict.status(),
                         .clauses = {"the shards do not make a whole run, so nothing was written"}};
  return print_verdict(verdict_line(text, terminal), verdict.exit_status());
}

/// A problem that failed a shard as a whole, such as a broken GPU, must fail the merged run too.
void add_incidents(const std::vector<ShardRun>& shards, std::vector<Entry>& entries) {
  for (const auto& [name, run] : shards) {
    const auto shard = shard_text(run.settings().shard.value_or(Shard{}));
    for (const auto& reason :
         run.incidents().empty() ? clauses_of(problems_of(run).only(VerdictStatus::fail)) : run.incidents()) {
      entries.emplace_back(Incident{fmt::format("in shard {}, {}", shard, reason)});
    }
  }
}

}  // namespace

int merge_subcommand(CommandLine& line) {
  auto& request = line.request;
  std::vector<std::string> paths;
  line.set_exit_status_help(
      "that of the merged run, compared with the shards' baseline if they have one.\n"
      "If the shards cannot be merged: 1 a case failed; 2 a shard does not belong; 3 a shard is missing.");
  line.add_list("SHARD", "", "A shard's run directory, or a directory of them", paths);
  line.add_value("--against", "RUN", "Compare the merged run with this baseline instead of the shards' own",
                 store_in(request.against));
  line.add_allow_skips();
  line.add_output();
  line.add_label();
  line.add_privacy();
  line.add_verbosity();
  line.parse();

  Verdict verdict;
  const auto shards = read_shards(paths, verdict);
  verdict.include(judge_shards(shards, request.against.has_value()));
  if (verdict.passed() && !request.against) check_shard_baselines(shards, verdict);
  if (!verdict.passed()) return refuse(std::move(verdict), shards, line.presentation.terminal);

  auto [header, entries] = join(shards);
  add_incidents(shards, entries);
  header.settings = requested_settings(request, header.settings);
  auto console = console_for(line.presentation);
  const auto options = compare_options(header.settings);
  auto baseline = read_baseline(header.settings, header.machine.gpu, request.output, console);
  const auto directory = output_directory(request);
  auto record = open_new_record(directory, false);
  record.start(std::move(header));
  for (const auto& entry : entries) record.append(entry);
  record.append(Finished{timestamp()});
  const auto& run = record.run();
  return finish_run(result_of(run), directory, std::move(baseline), run.settings(), options, line.presentation, console)
      .verdict.exit_status();
}

}  // namespace gpuqual
