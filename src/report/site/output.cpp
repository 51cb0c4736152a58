#include "report/site/output.hpp"

#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "gpuqual/errors.hpp"
#include "util/files.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// This file lists the files that a report wrote, one per line.
constexpr std::string_view list_name = ".gpuqual-report";

/// Reads the list. Names that a report could not have written are ignored, so an edited list cannot delete other files.
std::set<std::string> listed_in(const fs::path& directory) {
  constexpr std::size_t longest = 200;
  const std::regex form(R"((data/|plots/)?[a-zA-Z0-9-]*\.(html|css|js|md|svg|csv|nojekyll))");
  std::set<std::string> names;
  for (const auto& line : split(read_if_present(directory / list_name), '\n')) {
    const std::string name(trim(line));
    if (name.size() <= longest && std::regex_match(name, form)) names.insert(name);
  }
  return names;
}

void write_list(const fs::path& directory, const std::set<std::string>& names) {
  write_atomically(directory / list_name, fmt::format("{}\n", fmt::join(names, "\n")));
}

}  // namespace

void write_output(const std::vector<OutputFile>& files, const fs::path& directory,
                  const std::function<bool(const fs::path&)>& outdated) {
  const auto earlier = listed_in(directory);
  std::set<std::string> names;
  for (const auto& file : files) {
    std::error_code absent;
    const auto path = directory / file.name;
    names.insert(file.name);
    // An empty file, such as .nojekyll, has nothing to lose.
    if (earlier.contains(file.name) || !fs::exists(fs::symlink_status(path, absent)) ||
        fs::file_size(path, absent) == 0)
      continue;
    throw UsageError(
        fmt::format("{} is not from an earlier report, and this one would replace it. Name another directory with -o.",
                    path.string()));
  }
  make_directory(directory);
  for (const auto& name : names) make_directory((directory / name).parent_path());

  // List both old and new files first, so that the next report recognises them all if this one is interrupted.
  auto both = earlier;
  both.insert(names.begin(), names.end());
  write_list(directory, both);
  const auto write = [&](std::size_t index) { write_atomically(directory / files[index].name, files[index].text()); };
  for_each_index(files.size(), write, {.per_cpu = 2});
  for (const auto& name : earlier) {
    if (names.contains(name) || !outdated(name)) continue;
    both.erase(name);
    std::error_code kept;
    const auto path = directory / name;
    fs::remove(path, kept);
    if (name.find('/') != std::string::npos && !fs::is_symlink(path.parent_path(), kept))
      fs::remove(path.parent_path(), kept);
  }
  write_list(directory, both);
}

}  // namespace gpuqual
