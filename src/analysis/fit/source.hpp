#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gpuqual/description.hpp"
#include "results/results.hpp"

namespace gpuqual::fit {

/// Where `fit` learns about cases: a GPU, or the record of a run.
class Source {
 public:
  virtual ~Source() = default;

  /// Throws UsageError for an id that no family accepts.
  virtual Description describe(const std::string& id) = 0;
  /// What the GPU has for a case, if that is known.
  [[nodiscard]] virtual std::optional<std::uint64_t> room_bytes() const = 0;
  /// With all of that. A case that the source cannot tell about is skipped, with the reason.
  virtual ProbeResult measure(const Description& description) = 0;
  /// Runs it in a new process that is left only so much. It passes with the output that has that digest, or another
  /// right one. A shortage is a skip as too large, and any other skip means that the source cannot tell.
  virtual Status try_under(const Description& description, std::uint64_t cap_bytes, const std::string& digest) = 0;
  /// A usable GPU can. Any other source tells only about its recorded cases.
  [[nodiscard]] virtual bool can_run_cases() const = 0;
  [[nodiscard]] virtual std::vector<std::string> recorded_ids() const { return {}; }
};

inline ProbeResult not_measured(std::string why, Cause cause = Cause::none) {
  ProbeResult nothing;
  nothing.run.status = {.outcome = Outcome::skipped, .cause = cause, .reason = std::move(why)};
  return nothing;
}

}  // namespace gpuqual::fit
