#pragma once

#include <string>
#include <string_view>

namespace gpuqual {

/// Returns the section of `--help` that shows a subcommand's examples. An empty name gives those of `gpuqual --help`.
std::string examples_text(std::string_view subcommand);

}  // namespace gpuqual
