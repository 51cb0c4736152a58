#include "analysis/fit/alternatives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "analysis/fit/id_edits.hpp"
#include "analysis/run_set/sizes.hpp"
#include "suite/traits.hpp"
#include "util/numeric.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual::fit {
namespace {

using Axes = std::vector<std::uint64_t>;

/// Pads or crops each axis to the nearest length that has only fast prime factors.
Axes fast_axes(Axes axes, Change side) {
  for (auto& axis : axes) {
    axis = side == Change::padded ? next_smooth(axis, fast_factor) : smooth_numbers(fast_factor, axis).back();
  }
  return axes;
}

class AlternativeSearch {
 public:
  AlternativeSearch(const Need& subject, const FitOptions& options, FitChecker& checker)
      : subject_(subject), options_(options), id_(subject.description.id), checker_(checker), seen_{id_} {}

  std::vector<Alternative> run() && {
    if (subject_.description.traits.contains(factor_trait)) try_sizes();
    if (!options_.inplace.empty()) add(Change::inplace, with_option(id_, options_.inplace));
    for (const auto& id : options_.methods) add(Change::method, id);
    if (!options_.batch.empty() && options_.batch_size > 1) try_smaller_batch();
    if (is_short_of_memory()) try_budgets();
    if (!options_.staged.empty()) try_staging();
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_short_of_memory() const { return subject_.fits != Fits::yes && checker_.room_bytes(); }
  [[nodiscard]] std::uint64_t room_bytes() const { return checker_.room_bytes().value_or(0); }

  /// Describes the id. Returns nothing if it is not a GPU case, was tried before, or its data alone does not fit.
  std::optional<Description> candidate(const std::string& id) {
    auto description = checker_.describe(id);
    if (!description || !seen_.insert(description->id).second || checker_.rules_out(*description)) return std::nullopt;
    return description;
  }

  /// Measures the id and adds it to the alternatives. Returns true if it is a case that may fit.
  bool add(Change change, const std::string& id, std::uint64_t calls = 1) {
    const auto description = candidate(id);
    if (!description) return false;
    found_.push_back({.change = change, .need = checker_.measure(*description), .calls = calls});
    return found_.back().need.fits != Fits::no;
  }

  void try_sizes() {
    const auto axes = axes_in(id_);
    if (axes.empty()) return;
    for (const auto side : {Change::padded, Change::cropped}) add(side, with_axes(id_, fast_axes(axes, side)));
    for (const auto& id : checker_.source().recorded_ids()) {
      const auto other = axes_in(id);
      if (!are_neighbours(axes, other) || with_axes(id_, other) != id) continue;
      add(std::ranges::equal(other, axes, std::greater_equal()) ? Change::padded : Change::cropped, id);
    }
  }

  /// Starts with the fewest calls that would fit if memory were proportional to the batch, and doubles them if needed.
  void try_smaller_batch() {
    constexpr int attempts = 3;
    auto calls = std::max<std::uint64_t>(
        is_short_of_memory() ? subject_.bytes / std::max<std::uint64_t>(room_bytes(), 1) + 1 : 0, 2);
    for (int attempt = 0; attempt < attempts; ++attempt, calls *= 2) {
      const auto count = (options_.batch_size - 1) / calls + 1;
      const auto id = with_option(id_, fmt::format("{}={}", options_.batch, count));
      if (add(Change::batch, id, (options_.batch_size - 1) / count + 1) || count == 1) return;
    }
  }

  void try_budgets() {
    const auto data_bytes = subject_.description.min_device_bytes;
    if (room_bytes() <= data_bytes) return;
    const auto budget_bytes = std::bit_floor((room_bytes() - data_bytes) / 2);
    for (const auto& key : options_.budgets)
      add(Change::budget, with_option(id_, fmt::format("{}={}", key, budget_bytes)));
  }

  void try_staging() {
    constexpr std::uint64_t usual_budget_bytes = 256 * mebibyte;
    // Pinning takes about a second for each few GiB, and takes that memory from everyone else on the host.
    constexpr std::uint64_t most_pinned_bytes = 16 * gibibyte;
    if (!is_short_of_memory() && subject_.bytes <= usual_budget_bytes) return;
    auto id = with_option(id_, options_.staged);
    if (is_short_of_memory() && room_bytes() < 2 * usual_budget_bytes && !options_.budgets.empty()) {
      id = with_option(id, fmt::format("{}={}", options_.budgets.front(), std::bit_floor(room_bytes() / 2)));
    }
    if (subject_.description.min_device_bytes <= most_pinned_bytes || !checker_.source().can_run_cases()) {
      add(Change::staged, id);
    } else if (const auto description = candidate(id)) {
      const auto why = fmt::format("that would pin over {} on the host", format_bytes(most_pinned_bytes));
      found_.push_back({.change = Change::staged, .need = checker_.unmeasured(*description, why)});
    }
  }

  const Need& subject_;
  const FitOptions& options_;
  std::string id_;
  FitChecker& checker_;
  std::set<std::string> seen_;
  std::vector<Alternative> found_;
};

}  // namespace

std::vector<Alternative> alternatives_to(const Need& subject, const FitOptions& options, FitChecker& checker) {
  return AlternativeSearch(subject, options, checker).run();
}

Ratios ratios_of(const Need& subject, const Alternative& other) {
  const auto& need = other.need;
  if (!subject.measured() || !need.measured()) return {};
  const double elements = other.changes_size() ? static_cast<double>(need.description.elements) /
                                                     static_cast<double>(subject.description.elements)
                                               : 1;
  const auto ratio = [&](auto own, auto others, double calls) -> std::optional<double> {
    if (!own || !others || *others <= 0) return std::nullopt;
    return elements * static_cast<double>(*own) / (calls * static_cast<double>(*others));
  };
  return {.memory = ratio(subject.memory().peak_bytes, need.memory().peak_bytes, 1),
          .time = ratio(subject.probe_result.time_ms, need.probe_result.time_ms, static_cast<double>(other.calls))};
}

bool does_better(const Alternative& other, const Need& subject) {
  // A time that comes from only a few launches can be off by 10%.
  constexpr double least_ratio = 1.15;
  if (other.need.fits == Fits::no) return false;
  if (subject.fits == Fits::no) return true;
  const auto ratios = ratios_of(subject, other);
  return ratios.memory >= least_ratio || ratios.time >= least_ratio ||
         (!subject.measured() && other.need.fits == Fits::yes);
}

}  // namespace gpuqual::fit
