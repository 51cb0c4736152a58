#include "runner/queries.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "results/built_in_issues.hpp"
#include "results/host_info.hpp"
#include "suite/built_in_suites.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {

Machine machine_without_probe(const WorkerLost& lost) {
  const bool has_gpu = nvidia_gpu_present();
  return {.gpu = {.state = has_gpu ? GpuState::broken : GpuState::absent,
                  .problem = fmt::format("{}{}",
                                         has_gpu ? "starting CUDA failed (see what nvidia-smi and dmesg say): "
                                                 : "no NVIDIA GPU is present, and looking for one failed: ",
                                         lost.what())},
          .host = describe_host(),
          .build = build_info()};
}

Description Describer::describe(const std::string& id, std::optional<FitOptions>* fit_options) {
  // Neither would reach the worker as one request.
  if (trim(id).empty() || printable(id) != id) throw UsageError(fmt::format("\"{}\" is not a case id", abridged(id)));
  if (!worker_) worker_ = launcher_.start(Job::describe);
  try {
    worker_->send(id);
    auto reply = worker_->receive(launcher_.chore_timeout_s(),
                                  [](const Reply& answer) { return answer.description || !answer.refusal.empty(); });
    if (!reply.description) throw UsageError(reply.refusal);
    if (fit_options != nullptr) *fit_options = std::move(reply.fit_options);
    return std::move(*reply.description);
  } catch (const WorkerLost& lost) {
    if (lost.refused_usage()) throw UsageError(lost.what());
    throw Error(fmt::format("cannot describe {}: {}", abridged(id), lost.what()));
  }
}

std::vector<SelectedCase> Describer::select(const Selection& selection) {
  return select_cases(selection, built_in_suites(), [this](const std::string& id) { return describe(id); });
}

std::vector<SelectedCase> Describer::select_again(const std::vector<SelectedCase>& cases, Console& console) {
  // So that a plugin which cannot be loaded is not taken for a refusal of every id.
  describe(canary_id(false));
  std::vector<SelectedCase> known;
  std::unordered_set<std::string> ids;
  std::vector<std::string> refusals;
  for (const auto& one : cases) {
    try {
      auto description = describe(one.description.id);
      if (ids.insert(description.id).second)
        known.push_back({.description = std::move(description), .timed = one.timed, .named = one.named});
    } catch (const UsageError& refusal) {
      refusals.emplace_back(refusal.what());
    }
  }
  if (!refusals.empty()) {
    console.say(fmt::format("left out {} that this build and its plugins do not know, such as {}",
                            counted(refusals.size(), "case"), refusals.front()));
  }
  return known;
}

KnownIssues Describer::known_issues(const std::vector<std::string>& files) {
  return read_known_issues(built_in_issues(), files, [this](const std::string& id) { return describe(id); });
}

Machine probe_machine(const Launcher& launcher) {
  const auto worker = launcher.start(Job::machine);
  Machine machine;
  try {
    const auto reply =
        worker->receive(launcher.chore_timeout_s(), [](const Reply& answer) { return answer.machine.has_value(); });
    worker->finish(launcher.chore_timeout_s());
    machine = reply.machine.value_or(machine);
  } catch (const WorkerLost& lost) {
    machine = machine_without_probe(lost);
  }
  // Otherwise every GPU case would end in an error, which reads as a fault of the library.
  if (machine.gpu.state == GpuState::ready && !machine.build.cuda_compiler.empty()) launcher.require_usable_toolkit();
  machine.plugins = launcher.plugins().original();
  // A GPU that was asked for and is not there must not pass for a machine that has none.
  if (const auto& gpu = launcher.gpu()) {
    if (machine.gpu.state == GpuState::absent) machine.gpu.state = GpuState::broken;
    if (!gpu->problem.empty()) machine.gpu = {.state = GpuState::broken, .problem = gpu->problem};
  }
  return machine;
}

std::string canary_id(bool on_gpu) { return on_gpu ? "machine/copy/bytes=1048576" : "fft/c2c/f32/64/impl=fftw"; }

Status run_canary(const Launcher& launcher, bool on_gpu) {
  return check_alone(launcher.with_memory({}), canary_id(on_gpu), launcher.chore_timeout_s());
}

Status check_alone(const Launcher& launcher, const std::string& id, double timeout_s) {
  const auto worker = launcher.start(Job::check);
  try {
    worker->send(id);
    const auto reply =
        worker->receive(timeout_s, [&](const Reply& answer) { return answer.check && answer.check->id == id; });
    return reply.check ? reply.check->status : Status{};
  } catch (const WorkerLost& lost) {
    return lost.status();
  }
}

}  // namespace gpuqual
