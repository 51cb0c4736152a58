#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/fit/alternatives.hpp"
#include "analysis/fit/largest.hpp"

namespace gpuqual::fit {

struct Question {
  std::string id;  ///< As it was typed, since `batch=1` says what `largest` is to vary.
  std::optional<std::uint64_t> memory_bytes;
  bool largest = false;
  bool alternatives = true;
};

/// The parts of a need, in the order in which a case takes them. What is not known is empty.
struct Parts {
  std::uint64_t data_bytes = 0;
  std::optional<std::uint64_t> work_bytes;      ///< Held beside the data.
  std::optional<std::uint64_t> planning_bytes;  ///< Held only for a moment.
  std::optional<std::uint64_t> other_bytes;     ///< Code, tables that a library makes once, and the driver's rounding.
};

Parts parts_of(const Need& need);

struct Answer {
  Need need;  ///< Of the largest case, if that was asked for and one was found.
  std::optional<std::uint64_t> room_bytes;
  bool room_was_given = false;
  std::vector<Alternative> alternatives;  ///< Those that do better.
  std::optional<Alternative> neighbour;   ///< A size with fast factors, to show what this one's cost.
  std::optional<Largest> largest;

  [[nodiscard]] Fits fits() const;
  [[nodiscard]] int exit_status() const;
};

/// Throws UsageError for a case that cannot be asked about.
Answer answer(const Question& question, Source& source);

}  // namespace gpuqual::fit
