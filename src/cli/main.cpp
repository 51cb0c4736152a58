#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <iostream>

#include "cli/command_line.hpp"
#include "gpuqual/errors.hpp"
#include "results/flags.hpp"
#include "results/record.hpp"
#include "runner/signals.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

struct Subcommand {
  const char* name;
  int (*run)(CommandLine&);
  const char* summary;
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"run", run_subcommand, "Check and time cases, measure their memory, and save the results"},
    {"compare", compare_subcommand, "Look for regressions between two saved runs, or two fleets; needs no GPU"},
    {"ab", ab_subcommand, "Compare two toolkits, plugins or builds of gpuqual by alternating them on one GPU"},
    {"fit", fit_subcommand, "Tell whether a case fits in GPU memory, and suggest alternatives if it does not"},
    {"report", report_subcommand, "Turn saved runs into a website, Markdown and CSV; needs no GPU"},
    {"merge", merge_subcommand, "Merge the shards of a run into one run; needs no GPU"},
    {"list", list_subcommand, "Print the canonical ids of the selected cases; needs no GPU"},
    {"cards", cards_subcommand, "List the GPUs and MIG instances that this job may use"},
    {"doctor", doctor_subcommand, "Show this machine's GPU, driver and libraries, and diagnose problems"},
});

int dispatch(std::vector<std::string> arguments) {
  CLI::App app("Tests the accuracy, speed and memory use of GPU libraries and kernels.", "gpuqual");
  app.footer("Exit status: 0 pass; 1 a failure or a regression; 2 bad usage; 3 no verdict.");
  app.set_version_flag("--version", fmt::format("gpuqual {} ({})", build_info().version, build_info().revision));
  app.require_subcommand(0, 1);
  for (const auto& one : subcommands) app.add_subcommand(one.name, one.summary);

  const auto parse = [&] { app.parse(std::vector(arguments.rbegin(), arguments.rend())); };  // CLI11 reads backwards
  try {
    for (const auto& word : arguments) {
      const auto* chosen = std::ranges::find(subcommands, word, &Subcommand::name);
      if (chosen == subcommands.end()) continue;
      CommandLine line(*app.get_subcommand(word), parse);
      return chosen->run(line);
    }
    parse();
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}. See gpuqual --help.", error.what()));
  }
  std::cerr << app.help();
  return exit_usage;
}

/// If a standard stream were closed, the record could get its file descriptor and receive the progress lines.
void occupy_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int no_verdict(const std::exception& cause) {
  std::cerr << "gpuqual: " << printable(cause.what()) << "; no case was run\n";
  return exit_no_verdict;
}

}  // namespace
}  // namespace gpuqual

int main(int argc, char** argv) {
  return gpuqual::guarded_main("gpuqual", [&] {
    gpuqual::occupy_standard_streams();
    try {
      return gpuqual::dispatch(gpuqual::with_units_joined({argv + 1, argv + argc}));
    } catch (const gpuqual::Interrupted& interrupted) {
      return gpuqual::no_verdict(interrupted);
    } catch (const gpuqual::RecordUnwritable& unwritable) {
      return gpuqual::no_verdict(unwritable);
    }
  });
}
