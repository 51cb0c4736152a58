#include "core/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/plugin_files.hpp"

namespace gpuqual {
namespace {

std::map<std::string, std::string> stack_of(const Machine& machine) {
  std::map<std::string, std::string> stack{{"card", machine.gpu.name},
                                           {"driver", machine.gpu.driver},
                                           {"CUDA runtime", machine.gpu.runtime},
                                           {"gpuqual version", machine.build.version},
                                           {"gpuqual revision", machine.build.revision},
                                           {"compiler", machine.build.compiler}};
  // Slices of one model differ in size.
  if (machine.gpu.multiprocessors) stack["multiprocessors"] = std::to_string(*machine.gpu.multiprocessors);
  for (const auto& library : machine.libraries) {
    if (!library.version.empty()) stack[library.name] = library.version;
  }
  return stack;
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
  auto found = std::ranges::find_if(libraries, [&](const auto& one) { return one.name == name && one.from_toolkit; });
  if (found == libraries.end()) found = std::ranges::find(libraries, name, &Library::name);
  return found == libraries.end() ? nullptr : &*found;
}

std::vector<std::string> stack_differences(const Machine& recorded, const Machine& present) {
  auto before = stack_of(recorded);
  auto now = stack_of(present);
  // A card that was busy has loaded fewer libraries, which says nothing about those that it has.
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
