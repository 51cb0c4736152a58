#include <cerrno>
#include <iostream>

#include "cli/command_line.hpp"
#include "runner/queries.hpp"
#include "runner/sharding.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

int list_subcommand(CommandLine& line) {
  auto& request = line.request;
  line.set_exit_status_help("0 success; 2 bad usage.");
  line.add_selection();
  line.add_shard();
  line.add_flag("--check-only", "Split the shards as gpuqual run --check-only does", request.check_only);
  line.parse();
  Console console;
  const Launcher launcher(requested_settings(request), console);
  auto cases = Describer(launcher).select(request.selection);
  keep_shard(cases, request.shard, request.check_only);
  for (const auto& selected : cases) std::cout << selected.description.id << '\n';
  // A reader such as `head` may stop early.
  if (!std::cout.flush() && errno != EPIPE) throw Error("cannot write the list: " + system_error_text());
  return exit_ok;
}

}  // namespace gpuqual
