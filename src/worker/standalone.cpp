#include "worker/standalone.hpp"

#include <fmt/core.h>

#include <iostream>

#include "core/exit_status.hpp"
#include "fixtures/suites.hpp"
#include "gpu/mapped_libraries.hpp"

namespace gpuqual {
namespace {

bool is_case_id(const Registry& registry, const std::string& name) {
  try {
    return registry.make(name).description.id == name;
  } catch (const UsageError&) {
    return false;
  }
}

int explained(int exit_status, std::string_view why) {
  std::cerr << why << '\n';
  return exit_status;
}

}  // namespace

std::vector<SelectedCase> standalone_cases(const WorkerOptions& options, const Registry& registry,
                                           const std::vector<std::string>& filter_names) {
  auto selection = options.selection;
  if (selection.empty()) {
    selection.suites = {std::string(default_suite)};
    for (const auto& name : filter_names) {
      if (is_case_id(registry, name)) selection.patterns.push_back(name);
    }
  }
  auto cases =
      select_cases(selection, built_in_suites(), [&](const std::string& id) { return registry.make(id).description; });
  std::erase_if(cases, [&](const SelectedCase& selected) {
    const auto& description = selected.description;
    return (!options.family.empty() && description.family != options.family) ||
           (!options.place.empty() && description.on_gpu != (options.place == "gpu"));
  });
  if (cases.empty()) throw UsageError("no selected case has that --family and --place");
  return cases;
}

void refuse_unmatched(const std::string& name) {
  throw UsageError(fmt::format(
      "the filter {} matches no selected case. Name the case as an argument, or a suite that has it with --suite.",
      name));
}

Status Scoreboard::add(const Description& description, Status status) {
  if (status.cause == Cause::no_gpu && (require_gpu_ || rig_.gpu().info.state == GpuState::broken)) {
    status.outcome = Outcome::error;
  }
  ran_ = true;
  passed_ = passed_ || status.passed();
  passed_on_gpu_ = passed_on_gpu_ || (status.passed() && description.on_gpu);
  bad_ = bad_ || status.bad();
  busy_ = busy_ || status.cause == Cause::busy;
  return status;
}

int Scoreboard::exit_status() const {
  for (const auto& library : mapped_libraries()) {
    std::cerr << fmt::format("Used {} {} ({})\n", library.name, library.version, library.path);
  }
  if (bad_) return exit_failure;
  if (busy_) return explained(exit_no_verdict, "NO VERDICT: another job was using the card");
  if (require_gpu_ && !passed_on_gpu_) return explained(exit_failure, "FAIL: --require-gpu needs a checked GPU case");
  return passed_ ? exit_ok : explained(exit_all_skipped, "Every case was skipped.");
}

}  // namespace gpuqual
