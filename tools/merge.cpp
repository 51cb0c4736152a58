#include <fmt/format.h>

#include <iostream>
#include <set>

#include "analysis/merge/join.hpp"
#include "analysis/verdict.hpp"
#include "core/exit_status.hpp"
#include "core/run_finder.hpp"
#include "core/text.hpp"
#include "report/fleet/card_names.hpp"
#include "runner/folder.hpp"
#include "runner/timestamp.hpp"
#include "tools/comparing.hpp"
#include "tools/ending.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

std::vector<ShardRun> read_shards(const std::vector<std::string>& arguments, std::vector<Objection>& objections) {
  std::vector<ShardRun> shards;
  for (const auto& path : find_runs(arguments).runs) {
    try {
      auto run = read_run(path);
      // An earlier merge may lie among its shards.
      if (!run.settings().merged_shards) shards.push_back({run_folder(path).string(), std::move(run)});
    } catch (const UsageError& unreadable) {
      // A job that was stopped at once leaves an empty record.
      objections.push_back({holds_record(path) ? exit_no_verdict : exit_usage, as_clause(unreadable.what()) + '.'});
    }
  }
  return shards;
}

/// Of a folder of runs each shard took its own card's, and the whole has only one.
void find_other_baselines(const std::vector<ShardRun>& shards, std::vector<Objection>& objections) {
  const auto& against = shards.front().run.settings().against;
  if (against.empty()) return;
  const auto* advice = "Name one for the whole run with gpuqual merge --against.";
  try {
    std::set<std::string> cards;
    std::set<std::string> chosen;
    for (const auto& one : shards) {
      const auto& gpu = one.run.latest_gpu();
      if (cards.insert(gpu.uuid).second) chosen.insert(choose_baseline(against, gpu, {}));
    }
    read_for_comparison(*chosen.begin());
    if (chosen.size() == 1) return;
    objections.push_back({exit_usage, fmt::format("The shards' cards have different baselines: {}. {}",
                                                  some_of({chosen.begin(), chosen.end()}, 5), advice)});
  } catch (const UsageError& lost) {
    objections.push_back(
        {exit_usage, fmt::format("The shards' baseline cannot be used: {}. {}", as_clause(lost.what()), advice)});
  }
}

/// A failure that is on record counts, though the whole cannot be had.
int refuse(std::vector<Objection> objections, const std::vector<ShardRun>& shards) {
  for (const auto& [name, run] : shards) {
    const auto verdict = judge_run(run);
    if (verdict.exit_status == exit_failure) objections.push_back({exit_failure, name + ": " + verdict.line});
  }
  int exit_status = exit_ok;
  for (const auto& one : objections) {
    std::cerr << printable(one.sentence) << '\n';
    exit_status = graver(exit_status, one.exit_status);
  }
  const auto word = word_for(exit_status == exit_usage ? exit_no_verdict : exit_status);
  return print_verdict(fmt::format("{}: the shards do not make a whole run, so nothing was written\n", word),
                       exit_status);
}

}  // namespace

int merge_verb(const MergeRequest& request, Privacy privacy) {
  std::vector<Objection> objections;
  const auto shards = read_shards(request.shards, objections);
  for (auto& one : objections_to(shards, request.against.has_value())) objections.push_back(std::move(one));
  if (objections.empty() && !request.against) find_other_baselines(shards, objections);
  if (!objections.empty()) return refuse(std::move(objections), shards);

  auto [header, entries] = join(shards);
  header.settings = requested_settings({.against = request.against}, header.settings);
  Console console;
  const auto terms = terms_of(header.settings);
  auto baseline = read_baseline(header.settings, header.machine.gpu, request.folder, privacy, console);
  const auto folder = request.folder ? *request.folder : make_default_folder();
  auto record = open_new_record(folder, false);
  record.start(std::move(header));
  for (const auto& entry : entries) record.append(entry);
  record.append(Finished{timestamp()});
  const auto& run = record.run();
  return end_run(run, folder, std::move(baseline), run.settings(), terms, {.privacy = privacy}, console).exit_status;
}

}  // namespace gpuqual
