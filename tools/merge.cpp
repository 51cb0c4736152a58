#include <fmt/format.h>

#include <iostream>

#include "analysis/merge/join.hpp"
#include "analysis/verdict.hpp"
#include "core/exit_status.hpp"
#include "core/run_finder.hpp"
#include "core/text.hpp"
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
  for (auto& one : objections_to(shards)) objections.push_back(std::move(one));
  if (!objections.empty()) return refuse(std::move(objections), shards);

  auto [header, entries] = join(shards);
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
