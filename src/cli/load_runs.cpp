#include "cli/load_runs.hpp"

#include <algorithm>
#include <iostream>

#include "gpuqual/errors.hpp"
#include "results/record.hpp"
#include "util/each_index.hpp"
#include "util/natural_order.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Absolute, and without a slash at its end.
fs::path plain(const fs::path& path) { return (fs::absolute(path) / "").lexically_normal().parent_path(); }

bool is_expected(const fs::path& run) {
  const auto directory = plain(run);
  return std::ranges::count(read_roster(directory.parent_path()), directory.filename().native()) > 0;
}

}  // namespace

std::vector<MissingRun> load_runs(const FoundRuns& found, const fs::path& root,
                                  const std::function<void(std::size_t, RunResult)>& take) {
  const auto directory_of = [&](const fs::path& run) { return plain(run).lexically_relative(plain(root)).string(); };
  std::vector<std::string> faults(found.runs.size());
  const auto read = [&](std::size_t index) {
    const auto& path = found.runs[index];
    try {
      auto run = result_of(read_run(path, Keep::figures));
      run.directory = directory_of(path);
      take(index, std::move(run));
    } catch (const UsageError& unreadable) {
      // A job that is stopped at once leaves an empty record, which must not hide the rest of the fleet.
      if (!is_expected(path)) throw;
      faults[index] = unreadable.what();
    }
  };
  // Each holds a whole run in memory, and reads it on several threads.
  for_each_index(found.runs.size(), read, {.most = 3});
  std::vector<MissingRun> absent(found.silent.size());
  std::ranges::transform(found.silent, absent.begin(),
                         [&](const fs::path& one) { return MissingRun{directory_of(one)}; });
  for (std::size_t index = 0; index < faults.size(); ++index) {
    if (faults[index].empty()) continue;
    std::cerr << "gpuqual: " << printable(faults[index]) << '\n';
    absent.push_back({directory_of(found.runs[index])});
  }
  std::ranges::sort(absent, NaturalLess(), &MissingRun::directory);
  return absent;
}

fs::path common_directory(const FoundRuns& found) {
  fs::path common;
  for (const auto* paths : {&found.runs, &found.silent}) {
    for (const auto& path : *paths) {
      const auto parent = plain(path).parent_path();
      if (common.empty()) common = parent;
      while (std::ranges::mismatch(common, parent).in1 != common.end()) common = common.parent_path();
    }
  }
  return common;
}

}  // namespace gpuqual
