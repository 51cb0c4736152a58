#include "workloads/contract/cases/cuda/apart.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "gpuqual/errors.hpp"
#include "results/json_lines.hpp"
#include "util/process.hpp"
#include "util/stopwatch.hpp"
#include "util/text.hpp"

namespace gpuqual::contract {
namespace {

/// Below the least time limit of a case, and far above the seconds that a start and a plan take.
constexpr double patience_s = 90;

CheckResult lost(Cause cause, std::string reason) {
  CheckResult result;
  result.status = {.outcome = Outcome::error, .cause = cause, .reason = std::move(reason)};
  return result;
}

}  // namespace

CheckResult check_apart(const std::string& id) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("gpuqual-check");
  if (!std::filesystem::exists(program)) throw Error(fmt::format("this trial needs {}", program.string()));
  auto variables = inherited_environment();
  variables["CUDA_CACHE_DISABLE"] = "1";
  Process worker({program, "--worker"}, variables);
  worker.send(id + '\n');

  std::string reply;
  for (const Stopwatch waited; waited.elapsed_s() < patience_s;) {
    const auto ended = worker.termination();
    reply += worker.exchange(std::chrono::milliseconds(50)).out;
    if (reply.ends_with('\n')) {
      return decode_reply(trim(reply)).check.value_or(lost(Cause::call, "the worker sent no result"));
    }
    if (ended) return lost(Cause::crash, "the worker " + ended->text());
  }
  return lost(Cause::timeout, fmt::format("the worker gave no answer in {} s", patience_s));
}

}  // namespace gpuqual::contract
