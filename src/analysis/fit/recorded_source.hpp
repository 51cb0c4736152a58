#pragma once

#include <map>

#include "analysis/fit/source.hpp"
#include "analysis/run_result.hpp"

namespace gpuqual::fit {

/// Tells what a run recorded, and nothing about any other case.
class RecordedSource final : public Source {
 public:
  /// The run must outlive it.
  RecordedSource(const Run& run, Describe describe);

  Description describe(const std::string& id) override { return describe_(id); }
  [[nodiscard]] std::optional<std::uint64_t> room_bytes() const override;
  ProbeResult measure(const Description& description) override;
  Status try_under(const Description& /*description*/, std::uint64_t /*cap_bytes*/,
                   const std::string& /*digest*/) override {
    return {.outcome = Outcome::skipped};
  }
  [[nodiscard]] bool can_run_cases() const override { return false; }
  [[nodiscard]] std::vector<std::string> recorded_ids() const override;

 private:
  const Run& run_;
  Describe describe_;
  std::map<std::string, std::optional<double>> times_ms_;
  std::uint64_t highest_peak_bytes_ = 0;
};

}  // namespace gpuqual::fit
