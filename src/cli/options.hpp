#pragma once

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/subcommands.hpp"
#include "gpuqual/errors.hpp"
#include "util/text.hpp"

// The flags that several verbs have.
namespace gpuqual {

using Setter = std::function<void(const std::string&)>;

/// An option with one value. An empty one, as from an unset shell variable, must not mean the default.
CLI::Option* add_value(CLI::App& subcommand, const std::string& names, const std::string& value_name,
                       const std::string& help, const Setter& set);

/// `names` are in the order of the enumeration.
template <class Choice>
Choice to_format(const std::string& text, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, lower_case(trim(text)));
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw UsageError(fmt::format("--format {}: give one of {}", abridged(text), fmt::join(names, ", ")));
}

void add_plugins(CLI::App& subcommand, Request& request);
void add_selection(CLI::App& subcommand, Request& request);
void add_toolkit(CLI::App& subcommand, Request& request);
void add_memory(CLI::App& subcommand, Request& request);
void add_device(CLI::App& subcommand, const std::string& help, Request& request);
void add_shard(CLI::App& subcommand, Request& request);
void add_worker_options(CLI::App& subcommand, Request& request);
void add_run_options(CLI::App& subcommand, Request& request);
void add_compare_options(CLI::App& subcommand, Request& request);
void add_allow_skips(CLI::App& subcommand, bool& allow_skips);
void add_privacy(CLI::App& subcommand, Privacy& privacy);
void add_presentation(CLI::App& subcommand, Presentation& presentation);

}  // namespace gpuqual
