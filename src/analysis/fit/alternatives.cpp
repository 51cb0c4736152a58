#include "analysis/fit/alternatives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "analysis/fit/id_edits.hpp"
#include "analysis/run_set/sizes.hpp"
#include "suite/traits.hpp"
#include "util/primes.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual::fit {
namespace {

using Axes = std::vector<std::uint64_t>;

/// Each axis moved to the nearest length, on that side, that has only fast factors.
Axes fast_axes(Axes axes, Change side) {
  for (auto& axis : axes) {
    axis = side == Change::padded ? next_smooth(axis, fast_factor) : smooth_numbers(fast_factor, axis).back();
  }
  return axes;
}

class AlternativeSearch {
 public:
  AlternativeSearch(const Need& subject, FitChecker& checker)
      : subject_(subject), id_(subject.description.id), checker_(checker), seen_{id_} {}

  std::vector<Alternative> run() && {
    if (subject_.description.traits.contains(factor_trait)) try_sizes();
    add(Change::inplace, with_option(id_, "inplace"));
    try_methods();
    try_smaller_batch();
    if (short_of_room()) try_budgets();
    try_staging();
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool short_of_room() const { return subject_.fits != Fits::yes && checker_.room_bytes(); }
  [[nodiscard]] std::uint64_t room_bytes() const { return checker_.room_bytes().value_or(0); }

  /// Empty if it is no case, has been seen, or has too much data.
  std::optional<Description> candidate(const std::string& id) {
    auto description = checker_.describe(id);
    if (!description || !seen_.insert(description->id).second || checker_.rules_out(*description)) return std::nullopt;
    return description;
  }

  /// Whether it is a case that may fit.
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

  void try_methods() {
    add(Change::method, with_option(without_option(id_, "factor"), "impl=rows"));
    add(Change::method, with_option(without_option(id_, "chunk"), "impl=fused"));
    for (const char* factor : {"factor=7", "factor=13"}) add(Change::method, with_option(id_, factor));
  }

  /// The fewest calls that may fit, if memory were in proportion to the batch; and then a few times more.
  void try_smaller_batch() {
    constexpr int attempts = 3;
    const auto members = members_of(subject_.description);
    if (!members || members->count < 2) return;
    auto calls =
        std::max<std::uint64_t>(short_of_room() ? subject_.bytes / std::max<std::uint64_t>(room_bytes(), 1) + 1 : 0, 2);
    for (int attempt = 0; attempt < attempts; ++attempt, calls *= 2) {
      const auto count = (members->count - 1) / calls + 1;
      const auto id = with_option(id_, fmt::format("{}={}", members->key, count));
      if (add(Change::batch, id, (members->count - 1) / count + 1) || count == 1) return;
    }
  }

  void try_budgets() {
    const auto data_bytes = subject_.description.min_device_bytes;
    if (room_bytes() <= data_bytes) return;
    const auto budget_bytes = std::bit_floor((room_bytes() - data_bytes) / 2);
    for (const char* key : {"budget", "chunk"})
      add(Change::budget, with_option(id_, fmt::format("{}={}", key, budget_bytes)));
  }

  void try_staging() {
    constexpr std::uint64_t usual_budget_bytes = 256 * mebibyte;
    // Pinning takes about a second for each few GiB, and takes that memory from everyone else on the host.
    constexpr std::uint64_t most_pinned_bytes = 16 * gibibyte;
    if (!short_of_room() && subject_.bytes <= usual_budget_bytes) return;
    auto id = with_option(id_, "impl=staged");
    if (short_of_room() && room_bytes() < 2 * usual_budget_bytes) {
      id = with_option(id, fmt::format("budget={}", std::bit_floor(room_bytes() / 2)));
    }
    if (subject_.description.min_device_bytes <= most_pinned_bytes || !checker_.source().can_run_cases()) {
      add(Change::staged, id);
    } else if (const auto description = candidate(id)) {
      const auto why = fmt::format("that would pin over {} on the host", format_bytes(most_pinned_bytes));
      found_.push_back({.change = Change::staged, .need = checker_.unmeasured(*description, why)});
    }
  }

  const Need& subject_;
  std::string id_;
  FitChecker& checker_;
  std::set<std::string> seen_;
  std::vector<Alternative> found_;
};

}  // namespace

std::vector<Alternative> alternatives_to(const Need& subject, FitChecker& checker) {
  return AlternativeSearch(subject, checker).run();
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
  // A rough time can be out by a tenth.
  constexpr double least_ratio = 1.15;
  if (other.need.fits == Fits::no) return false;
  if (subject.fits == Fits::no) return true;
  const auto ratios = ratios_of(subject, other);
  return ratios.memory >= least_ratio || ratios.time >= least_ratio ||
         (!subject.measured() && other.need.fits == Fits::yes);
}

}  // namespace gpuqual::fit
