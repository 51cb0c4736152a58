#include "report/summary/software.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/compare/components.hpp"
#include "analysis/ranges.hpp"
#include "report/verdict_text.hpp"
#include "toolkit/cuda_releases.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Components = std::vector<Component>;

std::string_view toolkit_choice(const RunResult& run) {
  return chosen_source(run) == LibrarySource::toolkit_flag ? "--toolkit" : "CUDA_HOME";
}

std::string component_name(const Component& component) {
  constexpr std::array names{"driver", "", "gpuqual", "CUDA compiler", "plugin ", ""};
  if (component.kind == Component::Kind::library) return library_name(component.name);
  return names.at(static_cast<std::size_t>(component.kind)) + component.name;
}

std::string component_change(const Component& one, bool with_releases) {
  if (one.before == one.after) return fmt::format("another copy of {} {}", component_name(one), abridged(one.after));
  const auto value = [&](const std::string& text) {
    if (text.empty()) return std::string("unset");
    return with_releases && one.kind == Component::Kind::library ? version_with_release(one.name, text)
                                                                 : abridged(text);
  };
  return fmt::format("{} {} -> {}", component_name(one), value(one.before), value(one.after));
}

/// Names a change of libraries by their CUDA releases, if they all went from one release to the same other one.
Clauses library_changes(const Components& changed, bool others_unchanged) {
  const auto releases = map_to_vector(changed, [](const Component& one) {
    return std::pair(cuda_release_of(one.name, one.before), cuda_release_of(one.name, one.after));
  });
  if (releases.empty()) return {};
  const auto [before, after] = releases.front();
  if (before.empty() || after.empty() || before == after ||
      std::ranges::count(releases, releases.front()) != std::ssize(releases))
    return map_to_vector(changed, [](const Component& one) { return component_change(one, false); });
  const auto only = fmt::format(" ({} only)", listed(map_to_vector(changed, component_name)));
  return {fmt::format("CUDA {} -> {}{}", before, after, others_unchanged ? only : "")};
}

/// Names the driver and the libraries that changed. Only if none did does it name other changes.
std::string change_name(const Components& all) {
  Components libraries;
  Clauses parts;
  Clauses others;
  bool any_library_unchanged = false;
  for (const auto& one : all) {
    if (one.kind == Component::Kind::library && one.before != one.after) {
      libraries.push_back(one);
    } else if (one.changed()) {
      const bool is_plugin = one.kind == Component::Kind::plugin;
      (one.kind == Component::Kind::driver ? parts : others)
          .push_back(is_plugin ? "another build of " + one.name : component_change(one, false));
    }
    any_library_unchanged |= one.kind == Component::Kind::library && one.before == one.after;
  }
  append(parts, library_changes(libraries, any_library_unchanged));
  if (parts.empty() && others.empty()) return "no version changed";
  return some_of(parts.empty() ? others : parts, 4);
}

const GpuInfo& gpu_named_in(const RunResult& run) {
  return run.machine.gpu.name.empty() ? run.first_gpu : run.machine.gpu;
}

}  // namespace

std::string library_name(std::string_view library) {
  if (library == vkfft_library) return "VkFFT";
  const auto* row = find_nvidia_library(library);
  return std::string(row != nullptr ? row->title : library);
}

std::string version_under_test(const RunResult& run, const char* library) {
  return !run.machine.gpu.name.empty() && run.libraries.contains(library) ? run.version_of(library) : "";
}

std::string version_with_release(std::string_view library, const std::string& version) {
  const auto release = cuda_release_of(library, version);
  return abridged(version, 24) + (release.empty() ? "" : fmt::format(" (CUDA {})", release));
}

Clauses libraries_of(const RunResult& run) {
  Clauses libraries;
  for (const auto* library : vendor_libraries) {
    if (const auto version = version_under_test(run, library); !version.empty())
      libraries.push_back(library_name(library) + ' ' + version_with_release(library, version));
  }
  if (const auto version = version_under_test(run, vkfft_library); !version.empty())
    libraries.push_back(library_name(vkfft_library) + ' ' + abridged(version, 24));
  return libraries;
}

std::string release_name(const RunResult& run) {
  std::map<std::string_view, Clauses> by_release;
  Clauses others;
  for (const auto* library : vendor_libraries) {
    const auto version = version_under_test(run, library);
    if (const auto release = cuda_release_of(library, version); !release.empty()) {
      by_release[release].push_back(library_name(library));
    } else if (!version.empty()) {
      others.push_back(library_name(library) + ' ' + abridged(version, 24));
    }
  }
  if (by_release.empty()) return listed(others);
  const auto main =
      std::ranges::max_element(by_release, {}, [](const auto& entry) { return entry.second.size(); })->first;
  for (const auto& [release, names] : by_release) {
    if (release != main) others.push_back(fmt::format("the {} of CUDA {}", listed(names), release));
  }
  return fmt::format("CUDA {}{}", main, others.empty() ? "" : " with " + listed(others));
}

std::string gpu_and_driver(const RunResult& run) {
  const auto& gpu = gpu_named_in(run);
  if (gpu.driver.empty()) return gpu.name;
  return fmt::format("{}{}driver {}", gpu.name, gpu.name.empty() ? "" : ", ", gpu.driver);
}

std::string run_subject(const RunResult& run) {
  const auto gpu = gpu_and_driver(run);
  const auto release = release_name(run);
  const auto& label = run.settings.label;
  return fmt::format("{}{}{}", label.empty() ? "" : abridged(label) + ": ", release.empty() ? "" : release + " on ",
                     gpu.empty() ? "CPU cases only, without a usable GPU" : gpu);
}

SoftwareChange::SoftwareChange(const RunPair& runs) {
  const auto components = components_of(runs.before, runs.after);
  name = change_name(components);
  std::size_t later_versions = 0;
  std::size_t other_versions = 0;
  for (const auto& one : components) {
    if (one.changed()) {
      changed.push_back(component_change(one, true));
      if (one.kind <= Component::Kind::library)
        ++(NaturalLess()(one.before, one.after) ? later_versions : other_versions);
      driver_changed |= one.kind == Component::Kind::driver;
    } else {
      unchanged.push_back(fmt::format("{} {}", component_name(one), abridged(one.after)));
    }
  }
  is_upgrade = later_versions > 0 && other_versions == 0;
  const bool only_libraries = later_versions + other_versions > 0 && !driver_changed;
  for (const auto& one : components) {
    if (one.kind != Component::Kind::library || one.changed()) continue;
    if (only_libraries || is_unchosen(runs.before, one.name) || is_unchosen(runs.after, one.name))
      not_compared.push_back(component_name(one));
  }
  const auto& before = runs.before.settings;
  const auto& after = runs.after.settings;
  if (before.memory_bytes != after.memory_bytes) {
    caveats.push_back(fmt::format("{} before, and {} after", memory_clause(before), memory_clause(after)));
  } else if (after.memory_bytes) {
    caveats.push_back(memory_clause(after));
  }
  for (const auto& [run, role] : {std::pair(&runs.before, "earlier"), {&runs.after, "later"}}) {
    for (const auto& clause : unexpected_library_clauses(*run, not_compared))
      caveats.push_back(fmt::format("in the {} run, {}", role, clause));
  }
}

std::string comparison_subject(const RunPair& runs, const std::string& gpus) {
  const SoftwareChange change(runs);
  const auto& before = runs.before.settings.label;
  const auto& after = runs.after.settings.label;
  auto subject = change.name;
  if (before != after) {
    const auto name = [](const std::string& label, const char* otherwise) {
      return label.empty() ? otherwise : abridged(label);
    };
    subject = fmt::format("{} -> {}: {}", name(before, "the earlier run"), name(after, "the later run"), subject);
  }
  const auto& gpu = gpu_named_in(runs.after);
  if (runs.different_gpus())
    return fmt::format("{} -> {} (different GPUs, not an upgrade); {}", runs.before.machine.gpu.name, gpu.name,
                       subject);
  if (gpu.name.empty()) return subject + ", without a GPU";
  const auto driver = change.driver_changed || gpu.driver.empty() ? "" : ", driver " + gpu.driver;
  return fmt::format("{} on {}{}", subject, gpus.empty() ? gpu.name : gpus, driver);
}

Clauses unchosen_library_clauses(const RunResult& run) {
  Clauses names;
  for (const auto& entry : unexpected_libraries(run)) {
    if (entry.kind == UnexpectedLibrary::Kind::not_chosen) names.push_back(library_name(entry.library->name));
  }
  if (names.empty()) return {};
  return {fmt::format("{} did not come from {}", listed(names), toolkit_choice(run))};
}

Clauses unexpected_library_clauses(const RunResult& run, const Clauses& except) {
  std::map<std::string, Clauses> names_by_ending;
  for (const auto& [kind, library, used_by] : unexpected_libraries(run)) {
    const auto name = library_name(library->name);
    if (kind == UnexpectedLibrary::Kind::dependency) {
      names_by_ending["came from a different installation than " + library_name(used_by->name)].push_back(
          name + ' ' + library->version);
    } else if (kind == UnexpectedLibrary::Kind::second_copy) {
      names_by_ending[fmt::format("came both from the default location and from {}", toolkit_choice(run))].push_back(
          name);
    } else if (std::ranges::count(except, name) == 0) {
      const auto* source = library->source == LibrarySource::library_path ? "LD_LIBRARY_PATH" : "the default location";
      names_by_ending[fmt::format("came from {}, not from {}", source, toolkit_choice(run))].push_back(name);
    }
  }
  return map_to_vector(names_by_ending, [](const auto& entry) { return listed(entry.second) + ' ' + entry.first; });
}

std::string memory_clause(const RunSettings& settings) {
  return settings.memory_bytes ? "under --memory " + memory_size_argument(*settings.memory_bytes)
                               : "with the whole GPU";
}

Clauses own_known_issues(const RunSettings& settings) {
  const auto& files = settings.known_issue_files;
  if (files.empty()) return {};
  return {fmt::format("with the known issues of {}", fmt::join(files, " and "))};
}

Clauses variable_clauses(const RunResult& run) {
  Clauses settings;
  for (const auto& [name, value] : result_variables(run.machine.host)) settings.push_back(name + '=' + abridged(value));
  if (settings.empty()) return {};
  return {fmt::format("with {}", fmt::join(settings, " and "))};
}

}  // namespace gpuqual
