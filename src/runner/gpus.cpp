#include "runner/gpus.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "runner/queries.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Returns the UUID in lower case, without its "GPU-" or "MIG-" prefix.
std::string bare_uuid(std::string_view text) {
  const auto lower = lower_case(text);
  return lower.starts_with("gpu-") || lower.starts_with("mig-") ? lower.substr(4) : lower;
}

/// A scheduler may name a GPU by a number, which only CUDA can resolve.
std::string uuid_of(const VisibleGpu& gpu, const Launcher& launcher) {
  constexpr std::size_t whole_length = 36;
  auto uuid = bare_uuid(gpu.selector);
  return uuid.empty() || uuid.size() >= whole_length ? uuid : probe_machine(launcher.on_gpu(gpu)).gpu.uuid;
}

[[noreturn]] void refuse(const std::string& device, std::string_view why) {
  const char* visible = std::getenv(visible_gpus_variable);
  const auto limit = visible == nullptr ? "" : fmt::format(" under {}={}", visible_gpus_variable, abridged(visible));
  throw UsageError(fmt::format("--device {}: {}{}. See gpuqual cards.", abridged(device), why, limit));
}

}  // namespace

std::string read_device(std::string_view text) {
  text = trim(text);
  if (lower_case(text) == all_devices) return std::string(all_devices);
  if (const auto index = parse_unsigned(text)) return std::to_string(*index);
  const auto uuid = bare_uuid(text);
  if (!uuid.empty() && uuid.front() != '-' && uuid.find_first_not_of("0123456789abcdef-") == std::string::npos) {
    return std::string(text);
  }
  const auto* several = text.find(',') == std::string_view::npos
                            ? ""
                            : ". To use several GPUs, list them in CUDA_VISIBLE_DEVICES and give all";
  throw UsageError(fmt::format("--device {}: give one index, one UUID or all{}", abridged(text), several));
}

std::vector<VisibleGpu> list_gpus(const Launcher& launcher) {
  std::string problem = "the driver lists no GPU";
  try {
    const auto own = launcher.of_own_build();
    auto reply = own.start(Job::gpus)->receive(own.query_timeout_s(),
                                               [](const Reply& answer) { return !answer.revision.empty(); });
    if (!reply.gpus.empty()) return std::move(reply.gpus);
  } catch (const WorkerLost& lost) {
    problem = fmt::format("listing the GPUs failed: {}", lost.what());
  }
  const auto gpu = probe_machine(launcher).gpu;
  if (gpu.state == GpuState::absent) return {};
  if (gpu.state == GpuState::broken) return {{.name = gpu.name, .problem = gpu.problem}};
  // Falling back to CUDA's default GPU would silently leave any others untested.
  return {{.name = gpu.name, .problem = problem + ", though CUDA has one. Name the GPUs in CUDA_VISIBLE_DEVICES."}};
}

std::size_t find_gpu(const std::string& device, const std::vector<VisibleGpu>& gpus, const Launcher& launcher) {
  if (const auto index = parse_unsigned(device)) {
    if (*index < gpus.size()) return *index;
    refuse(device, gpus.empty()
                       ? "this job has no GPU"
                       : fmt::format("indices count from 0, and this job has {}", counted(gpus.size(), "GPU")));
  }
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    if (uuid_of(gpus[index], launcher).starts_with(bare_uuid(device))) found.push_back(index);
  }
  if (found.empty()) refuse(device, "no GPU of this job has that UUID");
  if (found.size() > 1) refuse(device, fmt::format("{} GPUs have a UUID that starts with this", found.size()));
  return found.front();
}

Launcher launcher_for(const RunSettings& settings, Console& console) {
  Launcher launcher(settings, console);
  if (settings.device.empty()) return launcher;
  if (settings.device == all_devices) throw UsageError("--device all is for gpuqual run. Name one GPU here.");
  const auto gpus = list_gpus(launcher);
  return launcher.on_gpu(gpus[find_gpu(settings.device, gpus, launcher)]);
}

}  // namespace gpuqual
