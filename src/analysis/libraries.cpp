#include "analysis/libraries.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "toolkit/library_search.hpp"

namespace gpuqual {
namespace {

/// Pairs each library under test with a dependency that it loads.
constexpr auto helpers = std::to_array<std::pair<std::string_view, std::string_view>>({{"cufft", "nvJitLink"},
                                                                                       {"cufft", "nvrtc"},
                                                                                       {"cublas", "cublasLt"},
                                                                                       {"cusolver", "cublas"},
                                                                                       {"cusolver", "cusparse"},
                                                                                       {"cusolver", "nvJitLink"}});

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

void add_unchosen(std::vector<StrayLibrary>& strays, const RunResult& run) {
  if (chosen_source(run) == LibrarySource::unrecorded) return;
  const auto& mapped = run.machine.libraries;
  auto under_test = run.libraries;
  for (const auto& library : mapped) {
    if (is_chosen(library, run) || under_test.erase(library.name) == 0) continue;
    // Both copies can be loaded: the default cuSOLVER, for example, loads the cuBLAS that it was built with.
    const bool also_chosen = is_chosen(*find_library(mapped, library.name), run);
    strays.push_back({also_chosen ? StrayLibrary::Kind::second_copy : StrayLibrary::Kind::not_chosen, &library});
  }
}

void add_helpers(std::vector<StrayLibrary>& strays, const RunResult& run) {
  const auto& mapped = run.machine.libraries;
  for (const auto& [name, helper_name] : helpers) {
    const auto* library = find_library(mapped, name);
    const auto* helper = find_library(mapped, helper_name);
    if (library == nullptr || helper == nullptr || !run.libraries.contains(library->name)) continue;
    const bool together = std::ranges::any_of(mapped, [&](const Library& one) {
      return one.name == helper->name && one.installation == library->installation &&
             one.from_toolkit == library->from_toolkit;
    });
    if (!together) strays.push_back({StrayLibrary::Kind::helper, helper, library});
  }
}

}  // namespace

LibrarySource chosen_source(const RunResult& run) {
  if (!run.settings.toolkit.empty()) return LibrarySource::toolkit_flag;
  return cuda_home_of(run).empty() ? LibrarySource::unrecorded : LibrarySource::cuda_home;
}

std::vector<StrayLibrary> stray_libraries(const RunResult& run) {
  std::vector<StrayLibrary> strays;
  add_unchosen(strays, run);
  add_helpers(strays, run);
  return strays;
}

bool toolkit_went_unused(const RunResult& run) {
  const auto used = [&](const Library& one) { return one.from_toolkit && run.libraries.contains(one.name); };
  const bool ran_on_gpu = std::ranges::any_of(run.cases, [](const auto& one) { return one.on_gpu && one.checked(); });
  return !run.settings.toolkit.empty() && !(ran_on_gpu && std::ranges::any_of(run.machine.libraries, used));
}

}  // namespace gpuqual
