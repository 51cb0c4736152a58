#include "analysis/libraries.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include "toolkit/library_search.hpp"
#include "toolkit/vendor_libraries.hpp"

namespace gpuqual {
namespace {

/// Returns the toolkit directory that CUDA_HOME or an equivalent variable names, or "" if none is set.
std::string cuda_home_of(const RunResult& run) {
  const auto& variables = run.machine.host.environment;
  const auto* name = cuda_home_variable(variables);
  return name == nullptr ? "" : variables.at(name);
}

bool is_chosen(const Library& library, const RunResult& run) {
  if (!run.settings.toolkit.empty()) return library.from_toolkit;
  // An environment module puts the same toolkit on LD_LIBRARY_PATH too.
  return library.source == LibrarySource::cuda_home || library.path.starts_with(cuda_home_of(run) + '/');
}

void add_unchosen(std::vector<UnexpectedLibrary>& unexpected, const RunResult& run) {
  if (chosen_source(run) == LibrarySource::unrecorded) return;
  const auto& mapped = run.machine.libraries;
  auto under_test = run.libraries;
  under_test.erase(vkfft_library);
  for (const auto& library : mapped) {
    if (is_chosen(library, run) || under_test.erase(library.name) == 0) continue;
    // Both copies can be loaded: the default cuSOLVER, for example, loads the cuBLAS that it was built with.
    const bool also_chosen = is_chosen(*find_library(mapped, library.name), run);
    unexpected.push_back(
        {also_chosen ? UnexpectedLibrary::Kind::second_copy : UnexpectedLibrary::Kind::not_chosen, &library});
  }
}

void add_dependencies(std::vector<UnexpectedLibrary>& unexpected, const RunResult& run, const NvidiaLibrary& row) {
  const auto& mapped = run.machine.libraries;
  const auto* library = find_library(mapped, row.name);
  if (library == nullptr || !run.libraries.contains(library->name)) return;
  for (const auto* name : row.helpers) {
    const auto* dependency = find_library(mapped, name);
    // One half of a pair, such as cuBLASLt, is reported only for the other half.
    const auto partner = find_nvidia_library(name)->paired_with;
    if (dependency == nullptr || (!partner.empty() && partner != row.name)) continue;
    const bool together = std::ranges::any_of(mapped, [&](const Library& one) {
      return one.name == dependency->name && one.installation == library->installation &&
             one.from_toolkit == library->from_toolkit;
    });
    if (!together) unexpected.push_back({UnexpectedLibrary::Kind::dependency, dependency, library});
  }
}

}  // namespace

LibrarySource chosen_source(const RunResult& run) {
  if (!run.settings.toolkit.empty()) return LibrarySource::toolkit_flag;
  return cuda_home_of(run).empty() ? LibrarySource::unrecorded : LibrarySource::cuda_home;
}

std::vector<UnexpectedLibrary> unexpected_libraries(const RunResult& run) {
  std::vector<UnexpectedLibrary> unexpected;
  add_unchosen(unexpected, run);
  for (const auto& row : nvidia_libraries) add_dependencies(unexpected, run, row);
  return unexpected;
}

bool is_unchosen(const RunResult& run, const std::string& name) {
  return std::ranges::any_of(unexpected_libraries(run), [&](const UnexpectedLibrary& entry) {
    const bool put_first = run.settings.toolkit.empty() && entry.library->source == LibrarySource::library_path;
    return entry.kind == UnexpectedLibrary::Kind::not_chosen && entry.library->name == name && !put_first;
  });
}

bool toolkit_went_unused(const RunResult& run) {
  const auto used = [&](const Library& one) { return one.from_toolkit && run.libraries.contains(one.name); };
  const bool ran_on_gpu = std::ranges::any_of(run.cases, [](const auto& one) { return one.on_gpu && one.checked(); });
  return !run.settings.toolkit.empty() && !(ran_on_gpu && std::ranges::any_of(run.machine.libraries, used));
}

}  // namespace gpuqual
