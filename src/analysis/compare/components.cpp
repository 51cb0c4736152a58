#include "analysis/compare/components.hpp"

#include <algorithm>
#include <utility>

#include "results/machine.hpp"
#include "util/host.hpp"

namespace gpuqual {
namespace {

void add_variables(std::vector<Component>& components, const RunResult& before, const RunResult& after) {
  const auto was = result_variables(before.machine.host);
  auto now = result_variables(after.machine.host);
  // The first release recorded only a few variables, so one that its record lacks may still have been set.
  for (const auto& [name, value] : was) {
    if (!after.is_of_first_release()) now.try_emplace(name);
  }
  for (const auto& [name, value] : now) {
    const auto earlier = was.find(name);
    const auto old_value = earlier == was.end() ? "" : earlier->second;
    if (old_value == value || (earlier == was.end() && before.is_of_first_release())) continue;
    components.push_back({.kind = Component::Kind::variable, .name = name, .before = old_value, .after = value});
  }
}

}  // namespace

std::vector<Component> components_of(const RunResult& before, const RunResult& after) {
  using enum Component::Kind;
  const auto& was = before.machine;
  const auto& now = after.machine;
  std::vector<Component> components;
  const auto add = [&](Component one) {
    if (!one.before.empty() && !one.after.empty()) components.push_back(std::move(one));
  };
  add({.kind = driver, .before = was.gpu.driver, .after = now.gpu.driver});
  for (const auto& name : after.libraries) {
    const auto* earlier = find_library(was.libraries, name);
    const auto* later = find_library(now.libraries, name);
    if (earlier == nullptr || later == nullptr) continue;
    add({library, name, earlier->version, later->version,
         earlier->version == later->version && earlier->path != later->path});
  }
  add({.kind = gpuqual, .before = was.build.revision, .after = now.build.revision});
  add({.kind = cuda_compiler, .before = was.build.cuda_compiler, .after = now.build.cuda_compiler});
  // The two sides of `ab` list their plugins in the same order, and their builds of one plugin may have different
  // names.
  const bool by_position = !after.settings.alternation.empty() &&
                           before.settings.alternation == after.settings.alternation &&
                           was.plugins.size() == now.plugins.size();
  for (std::ptrdiff_t index = 0; const auto& later : now.plugins) {
    const auto earlier =
        by_position ? was.plugins.begin() + index++ : std::ranges::find(was.plugins, later.name, &PluginFile::name);
    if (earlier == was.plugins.end()) continue;
    add({plugin, earlier->name, earlier->hash,
         earlier->name == later.name ? later.hash : later.name + ' ' + later.hash});
  }
  add_variables(components, before, after);
  return components;
}

}  // namespace gpuqual
