#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command_line.hpp"

// The table of subcommands, and the way from a command line to one of them.
namespace gpuqual {

struct Subcommand {
  const char* name;
  int (*run)(CommandLine&);
  const char* summary;
};

std::span<const Subcommand> subcommands();
/// Returns null if there is no subcommand of that name.
const Subcommand* find_subcommand(std::string_view name);

/// Returns the options and positional arguments that a subcommand declares, without running it.
std::vector<OptionInfo> options_of(const Subcommand& subcommand);
/// Returns the options that need no subcommand.
std::vector<OptionInfo> top_level_options();

/// True for a first argument that asks for help, on its own or for the subcommand after it.
bool asks_for_help(std::string_view argument);

/// Does what the program's arguments ask, and returns the exit status. Throws UsageError for a mistake in them.
int dispatch(std::vector<std::string> arguments);

}  // namespace gpuqual
