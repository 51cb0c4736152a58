#include "results/run_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/record.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

class RunFinder {
 public:
  void add(const fs::path& given) {
    if (given.empty()) throw UsageError("RUN: the name is empty");
    const auto missing_before = found_.missing.size();
    if (!search(given) && found_.missing.size() == missing_before) add_run(given);
  }

  [[nodiscard]] const FoundRuns& found() const { return found_; }

 private:
  void add_run(const fs::path& run) {
    std::error_code unreadable;  // a pipe has no canonical path
    const auto place = fs::canonical(run_directory(run), unreadable);
    if (unreadable || seen_.insert(place).second) found_.runs.push_back(run);
  }

  /// Searches `directory` recursively, and returns true if it contains a run.
  bool search(const fs::path& directory) {
    std::error_code error;
    if (!fs::is_directory(directory, error)) return false;
    const auto [searched, is_new] = holds_runs_.try_emplace(fs::canonical(directory, error), false);
    if (!is_new) return searched->second;
    const std::set<fs::path> entries(fs::directory_iterator(directory, error), {});
    if (error) throw UsageError(fmt::format("cannot look for runs in {}: {}", directory.string(), error.message()));
    const auto own = holds_record(directory) ? std::vector{directory} : runs_in(directory);
    for (const auto& run : own) add_run(run);
    bool any = !own.empty();
    for (const auto& entry : entries) any = search(entry) || any;
    check_manifest(directory);
    return searched->second = any;
  }

  void check_manifest(const fs::path& directory) {
    for (const auto& name : read_manifest(directory)) {
      const auto expected = directory / name;
      // A node's own manifest may already have reported each of its GPUs as missing.
      const auto within = [&](const fs::path& missing) { return missing.parent_path() == expected; };
      if (!search(expected) && std::ranges::none_of(found_.missing, within)) found_.missing.push_back(expected);
    }
  }

  FoundRuns found_;
  std::set<fs::path> seen_;
  std::map<fs::path, bool> holds_runs_;
};

}  // namespace

FoundRuns find_runs(const std::vector<std::string>& arguments) {
  RunFinder finder;
  for (const auto& given : arguments) finder.add(given);
  return finder.found();
}

bool is_directory_of_runs(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable) && !holds_record(path);
}

std::vector<std::string> read_manifest(const fs::path& directory) {
  const auto file = directory / manifest_name;
  if (std::error_code unreadable; !fs::exists(file, unreadable)) return {};
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto text = with_plain_spaces(read_text_file(file));
  for_each_line(file.native(), text, [&](std::string_view line, const std::string& /*place*/) {
    if (line.ends_with('/')) line.remove_suffix(1);
    if (line.empty() || line == "." || line == ".." || line.find_first_of("/,[ \t") != std::string_view::npos) {
      throw UsageError(fmt::format("\"{}\" is not the name of one directory beside this file. Write one name per line.",
                                   abridged(line)));
    }
    if (seen.emplace(line).second) names.emplace_back(line);
  });
  return names;
}

}  // namespace gpuqual
