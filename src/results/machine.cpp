#include "results/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/host_info.hpp"
#include "results/plugin_files.hpp"
#include "util/host.hpp"

namespace gpuqual {
namespace {

std::map<std::string, std::string> stack_of(const Machine& machine) {
  std::map<std::string, std::string> stack{{"GPU", machine.gpu.name},
                                           {"driver", machine.gpu.driver},
                                           {"CUDA runtime", machine.gpu.runtime},
                                           {"gpuqual version", machine.build.version},
                                           {"gpuqual revision", machine.build.revision},
                                           {"compiler", machine.build.compiler}};
  // Slices of one model differ in size.
  if (machine.gpu.multiprocessors) stack["multiprocessors"] = std::to_string(*machine.gpu.multiprocessors);
  for (const auto& library : machine.libraries) {
    const bool in_use = &library == find_library(machine.libraries, library.name);
    if (in_use && !library.version.empty()) stack[library.name] = library.version;
  }
  return stack;
}

/// A record of the first release says only whether a library came from `--toolkit`.
LibrarySource rank_of(const Library& library) {
  if (library.from_toolkit) return LibrarySource::toolkit_flag;
  return library.source == LibrarySource::unrecorded ? LibrarySource::system : library.source;
}

/// Adds the variables that change results, unless one of the records is from a release that stored only a few.
void add_variables(const HostInfo& recorded, const HostInfo& present, std::map<std::string, std::string>& before,
                   std::map<std::string, std::string>& now) {
  if (!recorded.all_variables.value_or(false) || !present.all_variables.value_or(false)) return;
  before.merge(result_variables(recorded));
  for (const auto& [name, value] : result_variables(present)) {
    now[name] = value;
    before.try_emplace(name);
  }
}

std::string_view or_none(const std::string& text) { return text.empty() ? std::string_view("none") : text; }

}  // namespace

std::string_view name_of(GpuState state) {
  constexpr std::array names{"broken", "absent", "busy", "ready"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(LibrarySource source) {
  constexpr std::array names{"", "toolkit_flag", "library_path", "cuda_home", "nvcc_path", "build", "system"};
  return names.at(static_cast<std::size_t>(source));
}

std::optional<std::uint64_t> memory_beside_context(const GpuInfo& gpu, std::uint64_t assumed_context_bytes) {
  if (!gpu.memory_bytes) return std::nullopt;
  return *gpu.memory_bytes - std::min(*gpu.memory_bytes, gpu.context_bytes.value_or(assumed_context_bytes));
}

Status skipped_for(const GpuInfo& gpu) {
  return {.outcome = Outcome::skipped,
          .cause = gpu.state == GpuState::busy ? Cause::busy : Cause::no_gpu,
          .reason = gpu.problem};
}

const Library* find_library(const std::vector<Library>& libraries, std::string_view name) {
  const Library* best = nullptr;
  for (const auto& library : libraries) {
    if (library.name == name && (best == nullptr || rank_of(library) < rank_of(*best))) best = &library;
  }
  return best;
}

std::vector<std::string> version_differences(const Machine& recorded, const Machine& present) {
  auto before = stack_of(recorded);
  auto now = stack_of(present);
  add_variables(recorded.host, present.host, before, now);
  // A GPU that was busy has loaded fewer libraries, which says nothing about those that it has.
  if (recorded.gpu.state != GpuState::busy) {
    for (const auto& [what, value] : now) before.try_emplace(what);
  }
  auto differences = plugin_differences(recorded.plugins, present.plugins);
  for (const auto& [what, value] : before) {
    if (now[what] != value)
      differences.push_back(fmt::format("{} was {} and is {}", what, or_none(value), or_none(now[what])));
  }
  return differences;
}

}  // namespace gpuqual
