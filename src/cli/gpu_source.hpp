#pragma once

#include "analysis/fit/source.hpp"
#include "runner/memory_probe.hpp"
#include "runner/queries.hpp"

namespace gpuqual {

/// Answers `fit` by running cases on this machine's GPU.
class GpuSource final : public fit::Source {
 public:
  /// `capped` means that the user gave `--memory`. No case is then run if another job is using the GPU.
  GpuSource(const Launcher& launcher, Describer& describer, Console& console, bool capped);

  [[nodiscard]] const Machine& machine() const { return uncapped_.machine(); }

  Description describe(const std::string& id) override { return describer_.describe(id); }
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const override { return uncapped_.room_bytes(); }
  ProbeResult measure(const Description& description) override;
  Status run_under_cap(const Description& description, std::uint64_t cap_bytes, const std::string& digest) override;
  [[nodiscard]] bool can_run_cases() const override { return why_unusable_.empty(); }

 private:
  const Launcher& launcher_;
  Describer& describer_;
  Console& console_;
  KnownIssues known_issues_ = describer_.known_issues({});
  MemoryProbe uncapped_;
  std::string why_unusable_;  // Empty if cases can run.
};

}  // namespace gpuqual
