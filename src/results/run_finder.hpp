#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// The manifest of a directory of runs. It lists the subdirectories that should contain runs, one name per line.
inline constexpr std::string_view manifest_name = "expected.txt";

struct FoundRuns {
  std::vector<std::filesystem::path> runs;
  std::vector<std::filesystem::path> missing;  ///< Directories that a manifest lists but that contain no run.
};

/// Finds the runs that the arguments name, without duplicates. Directories are searched to any depth, since an
/// overlooked run could be the one that failed. An argument with neither a run nor a manifest is returned as a run, so
/// that reading it reports the error.
FoundRuns find_runs(const std::vector<std::string>& arguments);

/// True for a directory that is not itself a run, and so should be searched for runs.
bool is_directory_of_runs(const std::filesystem::path& path);

/// Returns the names in the directory's manifest, or an empty list if it has none.
std::vector<std::string> read_manifest(const std::filesystem::path& directory);

}  // namespace gpuqual
