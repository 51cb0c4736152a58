#pragma once

#include "analysis/fit/source.hpp"
#include "runner/memory_probe.hpp"
#include "runner/queries.hpp"

namespace gpuqual {

/// Answers `fit` by running cases on this machine's GPU.
class GpuSource final : public fit::Source {
 public:
  /// With `capped`, the user has given `--memory`, and nothing runs on a GPU that another job is using.
  GpuSource(const Launcher& launcher, Describer& describer, Console& console, bool capped);

  [[nodiscard]] const Machine& machine() const { return uncapped_.machine(); }

  Description describe(const std::string& id) override { return describer_.describe(id); }
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const override { return uncapped_.room_bytes(); }
  ProbeResult measure(const Description& description) override;
  Status try_under(const Description& description, std::uint64_t cap_bytes, const std::string& digest) override;
  [[nodiscard]] bool can_run_cases() const override { return obstacle_.empty(); }

 private:
  const Launcher& launcher_;
  Describer& describer_;
  Console& console_;
  KnownIssues known_issues_ = describer_.known_issues({});
  MemoryProbe uncapped_;
  std::string obstacle_;  // why no case can run, if none can
};

}  // namespace gpuqual
