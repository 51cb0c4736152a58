#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "util/terminal.hpp"

namespace gpuqual {

/// Amounts of work, in the units of `effort_of`.
struct Effort {
  double checking = 0;
  double timing = 0;  ///< Covers the planned rounds. Nobody knows beforehand which cases will need extra ones.
};

/// One pass over some of a run's cases.
struct Phase {
  enum class Kind : std::uint8_t { checking, planned_round, extra_round };

  std::string name;
  Kind kind = Kind::checking;
  std::size_t cases = 0;
  double effort = 0;  ///< The sum of what `end_case` will be given.
  Effort later;       ///< The work that follows this phase.
};

/// How far a run has come, and how long the rest will take. Each `now_s` is read from the same clock.
class Progress {
 public:
  void begin_phase(Phase phase, double now_s);
  void begin_case(std::string id);
  void end_case(double effort);

  /// True once the current phase has begun a case.
  [[nodiscard]] bool under_way() const { return begun_ > 0; }
  /// The share of the whole run's work that is done. It never falls, and stays below 100.
  [[nodiscard]] int percent() const { return percent_; }
  /// Returns a phrase such as "about 17 min left", which says so if it covers only a part of the run. Returns "" until
  /// there is a measured rate to go by.
  [[nodiscard]] std::string time_left(double now_s) const;

  /// Returns a line such as "checking: 120/9000, 14 s, about 17 min left, fft/c2c/f32/64".
  [[nodiscard]] std::string log_line(double now_s) const;
  /// Returns a bar, the percentage, the time left, the phase and the case, or as many as fit in the terminal's columns.
  [[nodiscard]] std::string bar_line(double now_s, const Terminal& terminal) const;

 private:
  [[nodiscard]] std::optional<double> seconds_per_effort(double now_s) const;
  [[nodiscard]] std::string phase_text() const;

  Phase phase_;
  double phase_start_s_ = 0;
  std::size_t begun_ = 0;
  std::string case_;
  double phase_done_ = 0;
  double run_done_ = 0;
  int percent_ = 0;
  std::optional<double> round_rate_;  // the seconds for each unit of effort in the latest complete timing round
};

}  // namespace gpuqual
