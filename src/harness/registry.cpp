#include "harness/registry.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>
#include <vector>

namespace gpuqual {
namespace {

template <class Function>
Function* plugin_function(void* plugin, const char* name, const std::filesystem::path& file) {
  void* address = dlsym(plugin, name);
  if (address == nullptr) throw UsageError(fmt::format("{} is not a plugin: it lacks {}", file.string(), name));
  return reinterpret_cast<Function*>(address);
}

}  // namespace

void Registry::add(const std::string& name, Workload workload) {
  if (CaseId(name).family() != name) throw UsageError(fmt::format("\"{}\" cannot name a family", name));
  // Names without a dot are kept for the families of later releases.
  if (loading_plugin_ && name.find('.') == std::string::npos) {
    throw UsageError(fmt::format(R"(the family "{0}" of a plugin needs a dot in its name, as in "acme.{0}")", name));
  }
  if (!workloads_.emplace(name, std::move(workload)).second) {
    throw UsageError(fmt::format("the family \"{}\" is defined twice", name));
  }
}

void Registry::load_plugin(const std::filesystem::path& file) {
  // A name without a slash would be looked for on the library path.
  void* plugin = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (plugin == nullptr) throw UsageError(fmt::format("cannot load the plugin: {}", dlerror()));
  const int version = plugin_function<decltype(gpuqual_plugin_version)>(plugin, "gpuqual_plugin_version", file)();
  if (version != plugin_interface_version) {
    throw UsageError(fmt::format("{} was built for version {} of the plugin interface, and this is version {}",
                                 file.string(), version, plugin_interface_version));
  }
  loading_plugin_ = true;
  plugin_function<decltype(gpuqual_plugin_register)>(plugin, "gpuqual_plugin_register", file)(*this);
  loading_plugin_ = false;
}

NewCase Registry::make(const std::string& id) const {
  CaseId parts(id);
  const auto workload = workloads_.find(parts.family());
  if (workload == workloads_.end()) {
    std::vector<std::string> names;
    names.reserve(workloads_.size());
    for (const auto& family : workloads_) names.push_back(family.first);
    parts.refuse(fmt::format("there is no such family. Use one of {}.", fmt::join(names, ", ")));
  }
  auto work = workload->second(parts);
  if (!work) parts.refuse("its family made no case of it");
  parts.finish();
  auto description = work->describe();
  description.id = parts.canonical();
  description.family = parts.family();
  description.problem = parts.problem();
  return {.description = std::move(description), .work = std::move(work)};
}

}  // namespace gpuqual
