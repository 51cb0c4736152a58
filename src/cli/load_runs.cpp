#include "cli/load_runs.hpp"

#include <algorithm>

#include "gpuqual/errors.hpp"
#include "results/record.hpp"
#include "util/parallel.hpp"
#include "util/terminal.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Returns the absolute, normalised path without a trailing slash.
fs::path normalised(const fs::path& path) { return (fs::absolute(path) / "").lexically_normal().parent_path(); }

bool is_expected(const fs::path& run) {
  const auto directory = normalised(run);
  return std::ranges::count(read_manifest(directory.parent_path()), directory.filename().native()) > 0;
}

}  // namespace

LoadedRuns load_runs(const FoundRuns& found, const fs::path& root) {
  const auto directory_of = [&](const fs::path& run) {
    return normalised(run).lexically_relative(normalised(root)).string();
  };
  std::vector<RunResult> results(found.runs.size());
  std::vector<std::string> errors(found.runs.size());
  const auto read = [&](std::size_t index) {
    try {
      results[index] = result_of(read_run(found.runs[index], Keep::figures));
    } catch (const UsageError& unreadable) {
      // A job that is stopped at once leaves an empty record, which must not hide the rest of the fleet.
      if (!is_expected(found.runs[index])) throw;
      errors[index] = unreadable.what();
    }
  };
  // Few threads are used, since each holds a whole run in memory and starts more threads to read it.
  for_each_index(found.runs.size(), read, {.most = 3});
  LoadedRuns loaded;
  for (const auto& path : found.missing) loaded.missing.push_back({directory_of(path)});
  for (std::size_t index = 0; index < errors.size(); ++index) {
    if (errors[index].empty()) {
      loaded.runs.emplace_back(std::move(results[index])).directory = directory_of(found.runs[index]);
    } else {
      print_message(errors[index], TextStyle::yellow);
      loaded.missing.push_back({directory_of(found.runs[index])});
    }
  }
  std::ranges::sort(loaded.missing, NaturalLess(), &MissingRun::directory);
  return loaded;
}

fs::path common_directory(const FoundRuns& found) {
  fs::path common;
  for (const auto* paths : {&found.runs, &found.missing}) {
    for (const auto& path : *paths) {
      const auto parent = normalised(path).parent_path();
      if (common.empty()) common = parent;
      while (std::ranges::mismatch(common, parent).in1 != common.end()) common = common.parent_path();
    }
  }
  return common;
}

}  // namespace gpuqual
