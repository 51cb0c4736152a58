#pragma once

#include <string>
#include <utility>
#include <vector>

#include "results/run.hpp"

// Helpers that build the lines of a record.
namespace gpuqual::test {

inline Status failed(std::string reason = "l2 is too large") {
  return {.outcome = Outcome::failed, .reason = std::move(reason)};
}

inline Status crashed(std::string reason = "it crashed") {
  return {.outcome = Outcome::error, .cause = Cause::crash, .reason = std::move(reason)};
}

inline Status skipped(Cause cause) { return {.outcome = Outcome::skipped, .cause = cause, .reason = "left out"}; }

inline Machine machine_with(GpuState state) {
  if (state == GpuState::ready) return {.gpu = {.state = state, .name = "Model T", .driver = "580.1"}};
  return {.gpu = {.state = state, .problem = "the GPU is " + std::string(name_of(state))}};
}

/// Cases run on the GPU unless their id starts with "host". Each has 4 GFLOP and moves 2 GB.
inline RunHeader header_of(const std::vector<std::string>& ids, int rounds = 0, GpuState state = GpuState::ready) {
  RunHeader header{.started = "2031-04-05T06:07:08Z", .settings = {.rounds = rounds}, .machine = machine_with(state)};
  for (const auto& id : ids) {
    const bool on_gpu = !id.starts_with("host");
    Description description{.id = id, .family = "fft", .on_gpu = on_gpu, .flops = 4e9, .moved_bytes = 2'000'000'000};
    if (on_gpu) description.libraries = {"cufft"};
    header.cases.push_back({.description = std::move(description), .timed = rounds > 0, .named = false});
  }
  return header;
}

inline CheckResult check_of(std::string id, Status status = {.outcome = Outcome::passed}) {
  return {{.id = std::move(id), .status = std::move(status)}};
}

inline TimingResult round_of(std::string id, int round, std::vector<double> samples_ms = {1},
                             Status status = {.outcome = Outcome::passed}) {
  TimingResult result{{.id = std::move(id), .status = std::move(status)}};
  result.round = round;
  result.samples_ms = std::move(samples_ms);
  return result;
}

inline TimingResult disturbed(TimingResult result) {
  result.disturbed = true;
  return result;
}

inline Run unfinished_run(RunHeader header, const std::vector<Entry>& entries) {
  Run run(std::move(header));
  for (const auto& entry : entries) run.apply(entry);
  return run;
}

inline Run finished_run(RunHeader header, const std::vector<Entry>& entries) {
  auto run = unfinished_run(std::move(header), entries);
  run.apply(Finished{});
  return run;
}

}  // namespace gpuqual::test
