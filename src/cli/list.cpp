#include <cerrno>
#include <iostream>

#include "cli/subcommands.hpp"
#include "runner/queries.hpp"
#include "runner/sharding.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

int list_subcommand(const Request& request) {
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
