#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gpuqual {

/// Who is on a card, as far as the driver lets this process see.
struct CardUse {
  struct Process {
    unsigned pid = 0;
    std::optional<std::uint64_t> bytes;
  };

  std::vector<Process> compute;
  bool draws = false;  ///< It drives a display or runs a graphics program.
  std::uint64_t used_bytes = 0;
};

struct Others {
  int jobs = 0;
  std::uint64_t bytes = 0;
};

/// Others on a card where this process has no context yet.
Others others_before_start(const CardUse& use);
/// Others on a card where process `pid` has a context. In a container, the driver may hide other jobs or list this one
/// under another number, so `at_start` has to stand in for what cannot be seen.
Others others_beside(unsigned pid, const CardUse& use, const Others& at_start);

}  // namespace gpuqual
