#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "cli/completion/candidates.hpp"
#include "cli/subcommands.hpp"
#include "results/flags.hpp"
#include "results/record.hpp"
#include "runner/signals.hpp"
#include "util/exit_status.hpp"
#include "util/terminal.hpp"

namespace gpuqual {
namespace {

/// If a standard stream were closed, the record could get its file descriptor and receive the progress lines.
void occupy_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int no_verdict(const std::exception& cause) {
  print_message(fmt::format("{}; no case was run", cause.what()), TextStyle::red);
  return exit_no_verdict;
}

}  // namespace
}  // namespace gpuqual

int main(int argc, char** argv) {
  return gpuqual::guarded_main("gpuqual", [&] {
    gpuqual::occupy_standard_streams();
    if (argc > 1 && argv[1] == gpuqual::complete_argument) {
      std::cout << gpuqual::completions_of({argv + 2, argv + argc});
      return gpuqual::exit_ok;
    }
    try {
      return gpuqual::dispatch(gpuqual::with_units_joined({argv + 1, argv + argc}));
    } catch (const gpuqual::Interrupted& interrupted) {
      return gpuqual::no_verdict(interrupted);
    } catch (const gpuqual::RecordUnwritable& unwritable) {
      return gpuqual::no_verdict(unwritable);
    }
  });
}
