#include "runner/memory_probe.hpp"

#include <utility>

#include "runner/queries.hpp"

namespace gpuqual {

Rehearser::Rehearser(Launcher launcher) : launcher_(std::move(launcher)) {
  try {
    const auto greeting = start();
    machine_ = greeting.machine.value_or(Machine{});
    room_bytes_ = greeting.room_bytes;
  } catch (const WorkerLost& lost) {
    worker_.reset();
    machine_ = machine_without_probe(lost);
  }
}

Reply Rehearser::start() {
  worker_ = launcher_.start(Job::rehearse);
  return worker_->receive(launcher_.chore_timeout_s(), [](const Reply& answer) { return answer.machine.has_value(); });
}

Rehearsal Rehearser::rehearse(const Description& description) {
  Rehearsal rehearsal;
  try {
    if (!worker_) start();
    worker_->send(description.id);
    auto reply = worker_->receive(launcher_.case_timeout_s(description), [&](const Reply& answer) {
      return answer.rehearsal && answer.rehearsal->run.id == description.id;
    });
    machine_.libraries = std::move(reply.libraries);
    rehearsal = std::move(reply.rehearsal).value_or(rehearsal);
  } catch (const WorkerLost& lost) {
    rehearsal.run.status = lost.status();
  }
  // A library that was refused memory half-way through planning may keep what it had got.
  if (rehearsal.run.status.bad() || rehearsal.run.refused_memory.value_or(false)) retire();
  return rehearsal;
}

// How it would exit says nothing about memory, and killing it is quicker.
void Rehearser::retire() { worker_.reset(); }

}  // namespace gpuqual
