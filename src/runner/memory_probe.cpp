#include "runner/memory_probe.hpp"

#include <utility>

#include "runner/queries.hpp"

namespace gpuqual {

MemoryProbe::MemoryProbe(Launcher launcher) : launcher_(std::move(launcher)) {
  try {
    const auto first_reply = start();
    machine_ = first_reply.machine.value_or(Machine{});
    room_bytes_ = first_reply.room_bytes;
  } catch (const WorkerLost& lost) {
    worker_.reset();
    machine_ = machine_without_probe(lost);
  }
}

Reply MemoryProbe::start() {
  worker_ = launcher_.start(Job::probe);
  return worker_->receive(launcher_.query_timeout_s(), [](const Reply& answer) { return answer.machine.has_value(); });
}

ProbeResult MemoryProbe::probe(const Description& description) {
  ProbeResult probe_result;
  try {
    if (!worker_) start();
    auto reply = worker_->ask(description.id, launcher_.case_timeout_s(description), [&](const Reply& answer) {
      return answer.probe_result && answer.probe_result->run.id == description.id;
    });
    machine_.libraries = std::move(reply.libraries);
    probe_result = std::move(reply.probe_result).value_or(probe_result);
  } catch (const WorkerLost& lost) {
    probe_result.run.status = lost.status();
  }
  // A library that runs out of memory while planning may keep what it has already allocated.
  if (probe_result.run.status.bad() || probe_result.run.out_of_memory.value_or(false)) stop_worker();
  return probe_result;
}

}  // namespace gpuqual
