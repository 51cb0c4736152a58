#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// In a directory of runs, the list of the directories beside it that are to hold some, a name a line.
inline constexpr std::string_view roster_name = "expected.txt";

struct FoundRuns {
  std::vector<std::filesystem::path> runs;
  std::vector<std::filesystem::path> silent;  ///< Folders that a roster expects, and that hold no run.
};

/// The runs that arguments name, each once. Folders are searched to any depth, since a run that was passed over could
/// be the one that failed. An argument without a run or a roster is taken for a run: reading it says what is wrong.
FoundRuns find_runs(const std::vector<std::string>& arguments);

/// Whether runs are to be looked for under it, since it is none itself.
bool is_directory_of_runs(const std::filesystem::path& path);

/// Empty if the directory has no roster.
std::vector<std::string> read_roster(const std::filesystem::path& directory);

}  // namespace gpuqual
