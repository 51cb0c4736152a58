#include <iostream>
#include <span>

#include "report/report.hpp"
#include "results/record.hpp"

// Writes into the directories of stored runs what `gpuqual run` would have left there, so that tests need no GPU for
// it.
int main(int argc, char** argv) {
  try {
    for (const char* directory : std::span(argv, static_cast<std::size_t>(argc)).subspan(1))
      gpuqual::write_reports(gpuqual::result_of(gpuqual::read_run(directory)), directory);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
