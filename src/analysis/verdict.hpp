#pragma once

#include <string>
#include <vector>

#include "core/run.hpp"

namespace gpuqual {

struct Verdict {
  int exit_status = 1;
  std::string line;                ///< One line, which says how many of the cases asked for were checked.
  std::vector<std::string> notes;  ///< What else a reader should know, a sentence each.
};

Verdict judge_run(const Run& run);

}  // namespace gpuqual
