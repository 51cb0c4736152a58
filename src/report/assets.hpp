#pragma once

#include <string_view>

// The files of assets/, compiled in.
namespace gpuqual {

std::string_view plot_css();
/// It takes in the plots'.
std::string_view site_css();
std::string_view site_js();

}  // namespace gpuqual
