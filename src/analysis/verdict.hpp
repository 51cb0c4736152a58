#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/run.hpp"

namespace gpuqual {

struct Verdict {
  int exit_status = 1;
  bool incomplete = false;         ///< `--resume` has work to do.
  std::string line;                ///< One line, which says how many of the cases asked for were checked.
  std::vector<std::string> notes;  ///< What else a reader should know, a sentence each.
};

/// `unfinished` names work that is missing although the record does not show it, such as writing the reports.
Verdict judge_run(const Run& run, std::string_view unfinished = {});

}  // namespace gpuqual
