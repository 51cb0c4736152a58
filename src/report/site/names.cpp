#include "report/site/names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "analysis/ranges.hpp"
#include "report/verdict_text.hpp"
#include "toolkit/cuda_releases.hpp"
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

/// Returns the libraries that the run tested, and whose versions vary among `runs`.
std::vector<const char*> varying_libraries(const RunResult& run, const RunList& runs) {
  std::vector<const char*> varying;
  std::ranges::copy_if(vendor_libraries, std::back_inserter(varying), [&](const char* library) {
    return !version_under_test(run, library).empty() &&
           varies(runs, [&](const RunResult& one) { return version_under_test(one, library); });
  });
  return varying;
}

std::string exact_versions(const RunResult& run, const std::vector<const char*>& libraries) {
  return listed(map_to_vector(libraries, [&](const char* library) {
    return fmt::format("{} {}", library_name(library), abridged(run.version_of(library), 24));
  }));
}

/// The updates of a CUDA release share its name, so only the versions of their libraries tell them apart.
std::string update_of(const RunResult& run, RunList runs) {
  const auto release = release_name(run);
  std::erase_if(runs, [&](const RunResult* other) { return release_name(*other) != release; });
  const auto libraries = varying_libraries(run, runs);
  return libraries.empty() ? "" : fmt::format(" ({})", exact_versions(run, libraries));
}

/// Names the libraries that vary among `peers`, as in "CUDA 12.0" or "cuFFT of CUDA 12.0".
std::string library_change_of(const RunResult& run, const RunList& peers) {
  const auto libraries = varying_libraries(run, peers);
  if (libraries.empty()) return "";
  const auto release_of = [&](const char* library) { return cuda_release_of(library, run.version_of(library)); };
  const auto release = release_of(libraries.front());
  if (release.empty() || std::ranges::count(libraries, release, release_of) != std::ssize(libraries))
    return release_name(run) + update_of(run, peers);
  const auto is_tested = [&](const char* library) { return !version_under_test(run, library).empty(); };
  const bool is_whole_release = std::ssize(libraries) == std::ranges::count_if(vendor_libraries, is_tested);
  const auto part = is_whole_release ? "" : listed(map_to_vector(libraries, library_name)) + " of ";
  return fmt::format("{}CUDA {}{}", part, release, update_of(run, peers));
}

std::string joined(Clauses parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

RunName name_among(const RunResult& run, const RunList& all, const RunList& peers, const Redactor& redactor) {
  RunName name{.gpu = gpu_of(run),
               .label = abridged(redactor.text(run.settings.label)),
               .release = release_name(run) + update_of(run, all)};
  const auto driver = driver_of(run).empty() ? "" : "driver " + abridged(driver_of(run), 24);
  const auto software = [&](std::string_view separator) {
    const auto text = joined({name.release, driver}, separator);
    return text.empty() ? abridged(run.machine.host.cpu) : text;
  };
  name.versions = joined({name.label, software(", ")}, ": ") + (run.settings.is_survey() ? " (survey)" : "");
  name.stack = software(" on ");
  name.change = joined({library_change_of(run, peers), varies(peers, driver_of) ? driver : ""}, ", ");
  if (name.change.empty() && peers.size() == 1) name.change = name.release;
  if (name.change.empty()) name.change = day_of(run);
  if (!name.label.empty()) name.change = name.label;
  return name;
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
    auto name = name_among(*run, all, by_gpu.at(gpu_of(*run)), Redactor(run_set.privacy, {run}));
    name.number = std::to_string(names.size() + 1);
    name.heading = all.size() == 1 ? name.gpu : fmt::format("{} · {}", name.number, name.gpu);
    names.push_back(std::move(name));
  }
  return names;
}

std::string day_of(const RunResult& run) { return run.started.substr(0, run.started.find('T')); }

std::string runs_named(const std::vector<RunName>& names, const std::set<std::size_t>& runs) {
  constexpr std::size_t max_labels = 3;
  auto labels = map_to_vector(runs, [&](std::size_t run) { return names[run].label; });
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  const bool labelled = labels.size() <= max_labels && std::ranges::none_of(labels, &std::string::empty);
  return fmt::format("{} {}{}", runs.size() == 1 ? "run" : "runs", run_numbers(runs, 0),
                     labelled ? fmt::format(" ({})", fmt::join(labels, ", ")) : "");
}

std::string capitalised(std::string text) {
  if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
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
