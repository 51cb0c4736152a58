#include <iostream>

#include "cli/command_line.hpp"
#include "cli/completion/scripts.hpp"
#include "gpuqual/errors.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

int completion_subcommand(CommandLine& line) {
  bool zsh = false;
  line.set_exit_status_help("0 success; 2 bad usage.");
  line.add_choice("SHELL", "bash or zsh", {"bash", "zsh"}, [&](std::size_t index) { zsh = index == 1; });
  line.parse();
  std::cout << (zsh ? zsh_completion_script() : bash_completion_script());
  if (!std::cout.flush()) throw Error("cannot write the script: " + system_error_text());
  return exit_ok;
}

}  // namespace gpuqual
