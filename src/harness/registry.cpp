#include "harness/registry.hpp"

#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "gpu/shared_library.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

SharedLibrary open_plugin(const std::filesystem::path& file) {
  try {
    // A name without a slash would be looked for on the library path.
    return SharedLibrary(std::filesystem::absolute(file));
  } catch (const Error& error) {
    throw UsageError(fmt::format("cannot load the plugin: {}", error.what()));
  }
}

template <class Function>
Function* plugin_function(const SharedLibrary& plugin, const char* name, const std::filesystem::path& file) {
  auto* function = plugin.optional<Function*>(name);
  if (function == nullptr) throw UsageError(fmt::format("{} is not a plugin: it lacks {}", file.string(), name));
  return function;
}

/// Removes the traits that `set_fit_options` added, and returns the options that they hold.
std::optional<FitOptions> take_fit_options(Description& description) {
  if (!description.traits.contains("fit.batch_size")) return std::nullopt;
  const auto take = [&](const char* name) {
    const auto trait = description.traits.extract(name);
    return trait ? trait.mapped() : "";
  };
  const auto take_list = [&](const char* name) {
    auto words = split(take(name), ' ');
    std::erase(words, "");
    return words;
  };
  return FitOptions{.batch = take("fit.batch"),
                    .batch_size = parse_unsigned(take("fit.batch_size")).value_or(1),
                    .inplace = take("fit.inplace"),
                    .methods = take_list("fit.methods"),
                    .budgets = take_list("fit.budgets"),
                    .staged = take("fit.staged")};
}

}  // namespace

void Registry::add(const std::string& name, Workload workload) {
  if (CaseId(name).family() != name) throw UsageError(fmt::format("\"{}\" cannot name a family", name));
  if (loading_plugin_ && !is_plugin_family(name)) {
    throw UsageError(fmt::format(R"(the family "{0}" of a plugin needs a dot in its name, as in "acme.{0}")", name));
  }
  if (!workloads_.emplace(name, std::move(workload)).second) {
    throw UsageError(fmt::format("the family \"{}\" is defined twice", name));
  }
}

void Registry::load_plugin(const std::filesystem::path& file) {
  const auto plugin = open_plugin(file);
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
  auto fit_options = take_fit_options(description);
  return {.description = std::move(description), .work = std::move(work), .fit_options = std::move(fit_options)};
}

}  // namespace gpuqual
