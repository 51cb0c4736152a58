#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/run.hpp"

namespace gpuqual {

/// What a command line asks for. What it did not mention is empty or false.
struct Request {
  Selection selection;
  std::optional<int> random;
  std::optional<std::uint64_t> seed;
  std::optional<std::filesystem::path> output;
  bool resume = false;
  bool dry_run = false;
  std::optional<std::filesystem::path> kernel_cache;
  std::optional<int> jobs;
  std::string device;
  std::optional<Shard> shard;

  std::optional<int> rounds;
  std::optional<int> max_rounds;
  bool check_only = false;
  bool require_gpu = false;
  bool allow_skips = false;
  std::optional<double> timeout_s;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::filesystem::path> toolkit;
  std::vector<std::string> plugins;
  std::vector<std::string> known_issue_files;
  std::vector<std::string> thresholds;
  std::optional<std::filesystem::path> against;
  std::vector<std::string> accept_files;
};

/// How many rounds a run may add, unless it is told.
inline constexpr int extra_rounds = 7;

/// With the draws that `--random` asks for in its selection. Throws UsageError for a seed without it.
Request with_random_cases(Request request);

/// `settings` with what the request mentions in their place, and every path absolute. Throws UsageError for a path
/// that is not there.
RunSettings requested_settings(const Request& request, RunSettings settings = {});

/// The same for a run that starts now. One that is given its rounds adds none, unless it is `comparing`.
RunSettings new_run_settings(const Request& request, bool comparing);

/// The arguments, each after a blank, that select its cases from any directory.
std::string selection_arguments(const Request& request);

}  // namespace gpuqual
