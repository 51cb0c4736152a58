#include "report/site/names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "toolkit/toolkit.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string gpu_of(const RunResult& run) {
  const auto& gpu = run.machine.gpu;
  if (gpu.name.empty()) return "no GPU";
  const auto name = gpu.name.starts_with("NVIDIA ") ? gpu.name.substr(7) : gpu.name;
  const auto cap_bytes = run.settings.memory_bytes;
  return abridged(name, 48) + (cap_bytes ? " as " + memory_size_argument(*cap_bytes) : "");
}

/// True if the runs have different values, ignoring empty ones.
bool varies(const RunList& runs, const std::function<std::string(const RunResult&)>& value_of) {
  std::set<std::string> values;
  for (const auto* run : runs) values.insert(value_of(*run));
  values.erase("");
  return values.size() > 1;
}

std::string driver_of(const RunResult& run) { return run.machine.gpu.driver; }

/// Lists the run's libraries whose versions vary among `runs`. If none does, `at_least_one` lists its first library.
std::vector<std::string> library_versions(const RunResult& run, const RunList& runs, bool at_least_one) {
  std::vector<std::string> all;
  std::vector<std::string> varying;
  for (const auto* library : vendor_libraries) {
    const auto version = version_under_test(run, library);
    if (version.empty()) continue;
    all.push_back(fmt::format("{} {}", library_name(library), abridged(version, 24)));
    if (varies(runs, [&](const RunResult& one) { return version_under_test(one, library); }))
      varying.push_back(all.back());
  }
  if (varying.empty() && at_least_one && !all.empty()) varying.push_back(all.front());
  return varying;
}

std::string versions_of(const RunResult& run, const RunList& runs) {
  auto parts = library_versions(run, runs, true);
  if (!driver_of(run).empty()) parts.insert(parts.begin(), "driver " + abridged(driver_of(run), 24));
  if (parts.empty()) return abridged(run.machine.host.cpu, 48);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string change_of(const RunResult& run, const RunList& peers) {
  auto parts = library_versions(run, peers, false);
  if (varies(peers, driver_of)) parts.insert(parts.begin(), (parts.empty() ? "driver " : "") + driver_of(run));
  if (parts.empty() && peers.size() == 1) parts = library_versions(run, peers, true);
  return parts.empty() ? day_of(run) : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<RunName> names_of(const RunSet& run_set) {
  RunList all;
  std::map<std::string, RunList> by_gpu;
  for (const auto& run : run_set.runs) {
    all.push_back(run.get());
    by_gpu[gpu_of(*run)].push_back(run.get());
  }
  std::vector<RunName> names;
  for (const auto* run : all) {
    RunName name{.number = std::to_string(names.size() + 1), .gpu = gpu_of(*run), .versions = versions_of(*run, all)};
    name.change = change_of(*run, by_gpu.at(name.gpu));
    name.heading = all.size() == 1 ? name.gpu : fmt::format("{} · {}", name.number, name.gpu);
    names.push_back(std::move(name));
  }
  return names;
}

std::string day_of(const RunResult& run) { return run.started.substr(0, run.started.find('T')); }

std::string runs_named(const std::set<std::size_t>& runs) {
  return (runs.size() == 1 ? "Run " : "Runs ") + run_numbers(runs, 0);
}

std::string run_numbers(const std::set<std::size_t>& runs, std::size_t all) {
  if (runs.size() == all) return "all";
  std::string text;
  for (const auto run : runs) {
    const bool follows = run > 0 && runs.contains(run - 1);
    if (follows && runs.contains(run + 1)) continue;
    const bool ends_range = follows && run > 1 && runs.contains(run - 2);
    if (!text.empty()) text += ends_range ? "-" : ", ";
    text += std::to_string(run + 1);
  }
  return text;
}

std::string FileNames::take(std::string_view wanted) {
  constexpr std::size_t max_bytes = 80;
  auto stem = lower_case(wanted.substr(0, max_bytes));
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  if (stem.empty() || stem.front() == '-') stem.insert(0, "x");
  auto name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
  return name;
}

}  // namespace gpuqual
