#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/run.hpp"

// Settings as the flags of a command, each after a blank.
namespace gpuqual {

std::string repeated_flag(std::string_view flag, const std::vector<std::string>& values);
/// Those that make a case run as it did.
std::string shaping_flags(const RunSettings& settings);
/// Those that decide what a comparison makes of it.
std::string judging_flags(const RunSettings& settings);

/// The names of those that would have to change to turn one into the other.
std::vector<std::string> differing_flags(const RunSettings& a, const RunSettings& b);

/// A shell makes two arguments of the size in `--memory 2 GiB`. This makes one of them again.
std::vector<std::string> with_units_joined(const std::vector<std::string>& arguments);

}  // namespace gpuqual
