#pragma once

#include <string>
#include <vector>

#include "analysis/figures.hpp"

namespace gpuqual {

/// What a reader should know besides the verdict, a sentence each. `cases` are the figures of `run`.
std::vector<std::string> notes_on(const Run& run, const std::vector<Figures>& cases);

}  // namespace gpuqual
