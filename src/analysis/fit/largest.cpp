#include "analysis/fit/largest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "analysis/fit/id_edits.hpp"
#include "gpuqual/case_id.hpp"
#include "gpuqual/errors.hpp"
#include "suite/id_parts.hpp"
#include "suite/traits.hpp"
#include "util/numeric.hpp"
#include "util/text.hpp"

namespace gpuqual::fit {
namespace {

/// This many sizes are tried one by one, first down from the upper bound, and later up from the best so far.
constexpr std::uint64_t scanned_sizes = 24;
/// Fewer are tried after a plain bisection, because a slightly larger batch seldom needs less memory.
constexpr std::uint64_t scanned_counts = 2;
/// The search stops after this many errors. Each costs a new process, and a broken library may fail at every size.
constexpr int most_faults = 16;

class Search {
 public:
  Search(const std::string& id, const Description& subject, const std::string& batch_key, FitChecker& checker)
      : id_(id),
        subject_(subject),
        batch_key_(batch_key),
        batch_(count_in(id, batch_key)),
        axes_(axes_in(id)),
        checker_(checker) {
    if (!batch_ && axes_.empty()) throw UsageError(fmt::format("--largest: {} has no size or batch to vary", id));
    found_.search.varied = axes_.size() == 1 ? "length" : "side";
    if (batch_) found_.search.varied = batch_key_;
  }

  Found run() && {
    const auto top = found_.search.most_by_data = most_by_data();
    found_.search.searched = can_run_cases();
    if (can_run_cases()) {
      search(top);
      if (next_runs_with_less()) search(top);
    } else {
      try_recorded();
    }
    const auto ruled_out =
        std::count_if(tried_.upper_bound(best()), tried_.end(), [](const auto& one) { return one.second == Fits::no; });
    found_.search.untried = top - best() - static_cast<std::uint64_t>(ruled_out);
    // If the search came down to the smallest case and that does not fit, then no untried case can.
    const bool nothing_fits = best() == 0 && can_run_cases() && std::cmp_equal(ruled_out, tried_.size());
    if (nothing_fits) found_.search.untried = 0;
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::uint64_t best() const { return found_.search.value; }
  [[nodiscard]] bool can_run_cases() const { return checker_.source().can_run_cases(); }

  [[nodiscard]] std::string id_at(std::uint64_t value) const {
    if (batch_) return with_option(id_, fmt::format("{}={}", batch_key_, value));
    return with_axes(id_, std::vector(axes_.size(), value));
  }

  [[nodiscard]] std::uint64_t given() const { return batch_ ? *batch_ : std::ranges::min(axes_); }

  /// Bisects for the largest value whose data alone fits. A value that the family rejects counts as too large if it is
  /// above the value in the user's id.
  [[nodiscard]] std::uint64_t most_by_data() const {
    const auto too_large = [&](std::uint64_t value) {
      const auto description = checker_.accepted(id_at(value));
      return description ? checker_.rules_out(*description) : value > given();
    };
    std::uint64_t low = 0;
    for (auto high = CaseId::max_count + 1; high - low > 1;) {
      const auto middle = low + (high - low) / 2;
      (too_large(middle) ? high : low) = middle;
    }
    return low;
  }

  bool fits(std::uint64_t value) {
    if (value == 0 || (faults_ >= most_faults && can_run_cases())) return false;
    const auto [place, is_new] = tried_.try_emplace(value, Fits::no);
    const auto description = is_new ? checker_.describe(id_at(value)) : std::nullopt;
    if (!description) return place->second == Fits::yes;
    auto need = checker_.measure(*description);
    ++found_.search.tried;
    always_run_ ? checker_.run_at_limit(need) : checker_.decide_if_unknown(need);
    return record(value, std::move(need));
  }

  /// Records the measurement of one value, and returns true if it fits.
  bool record(std::uint64_t value, Need need) {
    const auto fault = need.status().went_wrong() ? need.status().reason : need.fault;
    const auto fits = tried_[value] = fault.empty() ? need.fits : Fits::unknown;
    if (!fault.empty() && faults_++ == 0) found_.search.fault = fmt::format("{}: {}", need.description.id, fault);
    if (need.status().cause == Cause::unsupported && found_.search.fault.empty()) {
      found_.search.fault = fmt::format("{}: {}", need.description.id, need.status().reason);
    }
    if (fits == Fits::yes && value > best()) {
      found_.search.value = value;
      found_.need = std::move(need);
    } else if (fits == Fits::no) {
      too_large_.insert_or_assign(value, std::move(need));
    }
    return fits == Fits::yes;
  }

  void search(std::uint64_t top) {
    if (!batch_ && subject_.traits.contains(factor_trait)) {
      try_by_factors(top);
    } else if (!fits(top)) {
      found_.search.by_bisection = true;
      // A size that the library rules out, such as one that is not a multiple of 16, says nothing about larger ones.
      bisect(top, [&](std::uint64_t value) {
        const auto description = checker_.accepted(id_at(value));
        return !description || description->unsupported.empty();
      });
      climb(scanned_counts);
    }
  }

  /// Runs the smallest case that was ruled out by its traced peak alone, because a library may use less under a cap. If
  /// that case runs, so may the others that were ruled out, and their results are discarded.
  bool next_runs_with_less() {
    const auto next = std::find_if(too_large_.upper_bound(best()), too_large_.end(), [](const auto& one) {
      return one.second.measured() && !one.second.too_little_bytes;
    });
    if (next == too_large_.end()) return false;
    auto need = next->second;
    checker_.run_at_limit(need);
    if (!record(next->first, std::move(need))) return false;
    std::erase_if(tried_, [](const auto& one) { return one.second == Fits::no; });
    always_run_ = true;
    return true;
  }

  /// Returns the varied batch or size in `id`, or 0 if `id` also differs from the user's in some other way.
  [[nodiscard]] std::uint64_t value_in(const std::string& id) const {
    if (!batch_) {
      const auto axes = axes_in(id);
      return !axes.empty() && id == with_axes(subject_.id, std::vector(axes_.size(), axes.front())) ? axes.front() : 0;
    }
    if (id == subject_.id) return *batch_;
    const bool is_alike = without_option(id, batch_key_) == without_option(subject_.id, batch_key_);
    return is_alike ? count_in(id, batch_key_).value_or(1) : 0;
  }

  void try_recorded() {
    for (const auto& id : checker_.source().recorded_ids()) {
      if (const auto value = value_in(id); value <= found_.search.most_by_data) fits(value);
    }
  }

  /// A transform's need jumps with its prime factors, but grows fairly steadily among sizes with similar factors.
  void try_by_factors(std::uint64_t top) {
    for (auto value = top; value > 0 && value + scanned_sizes > top; --value) {
      if (fits(value)) return;
    }
    const auto fast = smooth_numbers(fast_factor, top);
    for (auto size = fast.rbegin(); size != fast.rend() && !fits(*size);) ++size;
    bisect(top, [](std::uint64_t value) { return largest_prime_factor_of(value) <= largest_radix; });
    climb(scanned_sizes);
  }

  /// Bisects among the `wanted` values between the best so far and `high`.
  void bisect(std::uint64_t high, const std::function<bool(std::uint64_t)>& wanted) {
    // Beyond about 2^32, sizes with small factors are too far apart to walk to.
    constexpr std::uint64_t longest_walk = 1 << 12;
    for (auto low = best(); low + 1 < high;) {
      const auto middle = low + (high - low) / 2;
      auto value = middle;
      while (value < high && value - middle < longest_walk && !wanted(value)) ++value;
      const bool too_small = value < high && value < given() && !checker_.accepted(id_at(value));
      if (value < high && (too_small || fits(value))) {
        low = value;
      } else {
        high = middle;
      }
    }
  }

  /// Tries the values above the best so far, until `misses` of them in a row do not fit.
  void climb(std::uint64_t misses) {
    for (auto value = best() + 1; value <= std::min(best() + misses, found_.search.most_by_data); ++value) fits(value);
  }

  std::string id_;
  const Description& subject_;
  std::string batch_key_;
  std::optional<std::uint64_t> batch_;  // Empty if the size is varied instead.
  std::vector<std::uint64_t> axes_;
  FitChecker& checker_;
  std::map<std::uint64_t, Fits> tried_;
  std::map<std::uint64_t, Need> too_large_;
  bool always_run_ = false;
  int faults_ = 0;
  Found found_;
};

}  // namespace

Found find_largest(const std::string& id, const Description& subject, const std::string& batch_key,
                   FitChecker& checker) {
  if (!checker.room_bytes()) throw UsageError("--largest needs to know how much memory there is. Give --memory.");
  if (subject.min_device_bytes == 0) {
    throw UsageError(fmt::format("--largest: {} keeps its data on the host, so the GPU sets no limit to its size", id));
  }
  return Search(id, subject, batch_key, checker).run();
}

}  // namespace gpuqual::fit
