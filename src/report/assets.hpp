#pragma once

#include <string_view>

// The contents of the files in assets/, which are compiled into the program.
namespace gpuqual {

std::string_view plot_css();
/// The result includes `plot_css`.
std::string_view site_css();
std::string_view site_js();

}  // namespace gpuqual
