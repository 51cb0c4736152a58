#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/labels.hpp"
#include "analysis/statistics.hpp"
#include "core/run.hpp"

// A run boiled down to what a comparison needs, so that two large ones fit in memory.
namespace gpuqual {

enum class Measure : std::uint8_t {
  execution,
  planning,        ///< With a warm kernel cache.
  first_planning,  ///< With an empty one.
};

/// The evidence of one process.
struct LogTime {
  int round = 0;
  double log_ms = 0;
};

using Series = std::vector<LogTime>;

std::optional<Estimate> estimate_of(const Series& series);
/// Of a series that is not empty.
double centre_of(const Series& series);

struct CaseSummary {
  std::string id;
  std::string family;
  std::shared_ptr<const Labels> labels;
  std::uint64_t elements = 0;
  bool on_gpu = false;
  bool host_driven = false;
  bool added = false;
  bool timed = false;             ///< It was meant to be.
  bool shared_card = false;       ///< It was checked on the card beside other workers.
  bool with_launch_gaps = false;  ///< In the time of any round.
  std::optional<Status> status;   ///< Empty if it was not reached, or left out because the card was busy.
  std::string digest;
  std::vector<Check> errors;  ///< The largest value of each metric that has a limit above 0.
  Observations behaviours;    ///< Without their prefix.
  MemoryUse memory;
  Series execution;  ///< Of the undisturbed rounds, as is the next.
  Series planning;
  std::optional<double> first_plan_ms;  ///< Empty if it may include loading a library.

  [[nodiscard]] bool passed() const { return status && status->passed(); }
  [[nodiscard]] bool checked() const { return status && is_judged(status->outcome); }
  [[nodiscard]] bool went_wrong() const { return status && status->went_wrong(); }
};

struct RunSummary {
  std::string folder;  ///< Below the folder of a fleet; empty if it was read alone.
  std::string started;
  RunSettings settings;
  Machine machine;  ///< At its latest start, with every library that was mapped.
  std::vector<std::string> hosts;
  std::set<std::string> libraries;    ///< Those under test.
  std::set<std::string> throttles;    ///< Met while timing.
  std::optional<double> clock_mhz;    ///< The median of the SM clock while timing.
  std::vector<std::string> failures;  ///< As in completeness.hpp, with the next.
  std::vector<std::string> gaps;
  bool resumed = false;
  bool changed_card = false;
  std::vector<CaseSummary> cases;
};

RunSummary summarise(const Run& run);

}  // namespace gpuqual
