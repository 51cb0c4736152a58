#pragma once

#include <string_view>

// The text of the two scripts in this directory, which is compiled into the program.
namespace gpuqual {

std::string_view bash_completion_script();
std::string_view zsh_completion_script();

}  // namespace gpuqual
