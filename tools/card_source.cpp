#include "tools/card_source.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gpuqual {

CardSource::CardSource(const Launcher& launcher, Describer& describer, Console& console, bool capped)
    : launcher_(launcher), describer_(describer), console_(console), uncapped_(launcher.with_memory({})) {
  const auto& gpu = machine().gpu;
  if (gpu.state != GpuState::ready) {
    obstacle_ = skipped_for(gpu).reason;
  } else if (capped && gpu.other_processes > 0) {
    obstacle_ = "another job is on the card, and --memory would take all that is free";
  }
}

Rehearsal CardSource::measure(const Description& description) {
  if (!obstacle_.empty()) {
    Rehearsal nothing;
    nothing.run.status = {.outcome = Outcome::skipped, .cause = Cause::no_gpu, .reason = obstacle_};
    return nothing;
  }
  console_.show("measuring " + description.id);
  return uncapped_.rehearse(description);
}

std::optional<bool> CardSource::runs_under(const Description& description, std::uint64_t cap_bytes,
                                           const std::string& digest) {
  if (machine().gpu.other_processes > 0) return std::nullopt;
  console_.show(fmt::format("trying {} with {}", description.id, format_bytes(cap_bytes)));
  uncapped_.retire();
  const auto launcher = launcher_.with_memory(cap_bytes);
  const auto run = Rehearser(launcher).rehearse(description).run;
  if (run.status.cause == Cause::busy || run.status.cause == Cause::no_gpu) return std::nullopt;
  if (!is_judged(run.status.outcome)) return false;
  // A library that is short of memory may take another route, or go wrong without a word.
  if (run.digest == digest) return true;
  const auto checked = check_alone(launcher, description.id, launcher.case_timeout_s(description));
  return checked.outcome == Outcome::skipped ? std::nullopt : std::optional(checked.passed());
}

std::optional<std::vector<std::string>> CardSource::recorded_ids() const {
  return obstacle_.empty() ? std::nullopt : std::optional(std::vector<std::string>{});
}

}  // namespace gpuqual
