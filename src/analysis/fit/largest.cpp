#include "analysis/fit/largest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "analysis/fit/id_edits.hpp"
#include "gpuqual/case_id.hpp"
#include "gpuqual/errors.hpp"
#include "suite/traits.hpp"
#include "util/primes.hpp"

namespace gpuqual::fit {
namespace {

/// Sizes that are tried one by one: from the top, and again above the best so far.
constexpr std::uint64_t scanned_sizes = 24;
/// A library may take another route for a few more members, but seldom does.
constexpr std::uint64_t scanned_counts = 2;
/// Each costs a new process, and a broken library may fail at every size.
constexpr int most_faults = 16;

class Search {
 public:
  Search(const std::string& id, const Description& subject, FitChecker& checker)
      : id_(id), subject_(subject), members_(members_in(id)), axes_(axes_in(id)), checker_(checker) {
    if (!members_ && axes_.empty()) throw UsageError(fmt::format("--largest: {} has no size or batch to vary", id));
    found_.search.varied = axes_.size() == 1 ? "length" : "side";
    if (members_) found_.search.varied = members_->key;
  }

  Found run() && {
    const auto top = found_.search.most_by_data = most_by_data();
    if (can_run_cases()) {
      search(top);
      if (next_makes_do()) search(top);
    } else {
      try_recorded();
    }
    const auto ruled_out =
        std::count_if(tried_.upper_bound(best()), tried_.end(), [](const auto& one) { return one.second == Fits::no; });
    found_.search.untried = top - best() - static_cast<std::uint64_t>(ruled_out);
    // The search has come down to the least case, and none needs less than that.
    const bool nothing_fits = best() == 0 && can_run_cases() && std::cmp_equal(ruled_out, tried_.size());
    if (nothing_fits) found_.search.untried = 0;
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::uint64_t best() const { return found_.search.value; }
  [[nodiscard]] bool can_run_cases() const { return checker_.source().can_run_cases(); }

  [[nodiscard]] std::string id_at(std::uint64_t value) const {
    if (members_) return with_option(id_, fmt::format("{}={}", members_->key, value));
    return with_axes(id_, std::vector(axes_.size(), value));
  }

  [[nodiscard]] std::uint64_t given() const { return members_ ? members_->count : std::ranges::min(axes_); }

  /// The data grows steadily. A size that the family refuses is too large if it is above the user's.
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
    insisting_ ? checker_.insist(need) : checker_.settle(need);
    return note(value, std::move(need));
  }

  /// Whether it fits.
  bool note(std::uint64_t value, Need need) {
    const auto fault = need.status().went_wrong() ? need.status().reason : need.fault;
    const auto fits = tried_[value] = fault.empty() ? need.fits : Fits::unknown;
    if (!fault.empty() && faults_++ == 0) found_.search.fault = fmt::format("{}: {}", need.description.id, fault);
    if (fits == Fits::yes && value > best()) {
      found_.search.value = value;
      found_.need = std::move(need);
    } else if (fits == Fits::no) {
      misses_.insert_or_assign(value, std::move(need));
    }
    return fits == Fits::yes;
  }

  void search(std::uint64_t top) {
    if (!members_ && subject_.traits.contains(factor_trait)) {
      try_by_factors(top);
    } else if (!fits(top)) {
      found_.search.by_bisection = true;
      bisect(top, [](std::uint64_t /*value*/) { return true; });
      climb(scanned_counts);
    }
  }

  /// Really tries the least that was ruled out by its peak alone. If that runs, so may the others, and they are
  /// forgotten.
  bool next_makes_do() {
    const auto next = std::find_if(misses_.upper_bound(best()), misses_.end(), [](const auto& one) {
      return one.second.measured() && !one.second.too_little_bytes;
    });
    if (next == misses_.end()) return false;
    auto need = next->second;
    checker_.insist(need);
    if (!note(next->first, std::move(need))) return false;
    std::erase_if(tried_, [](const auto& one) { return one.second == Fits::no; });
    insisting_ = true;
    return true;
  }

  /// 0 unless that case differs from the user's in nothing but what is varied.
  [[nodiscard]] std::uint64_t value_in(const std::string& id) const {
    if (!members_) {
      const auto axes = axes_in(id);
      return !axes.empty() && id == with_axes(subject_.id, std::vector(axes_.size(), axes.front())) ? axes.front() : 0;
    }
    if (id == subject_.id) return members_->count;
    const bool is_alike = without_option(id, members_->key) == without_option(subject_.id, members_->key);
    return is_alike ? members_in(id).value_or(Members{}).count : 0;
  }

  void try_recorded() {
    for (const auto& id : checker_.source().recorded_ids()) {
      if (const auto value = value_in(id); value <= found_.search.most_by_data) fits(value);
    }
  }

  /// Need jumps with the prime factors, and grows fairly steadily among sizes whose factors are of one kind.
  void try_by_factors(std::uint64_t top) {
    for (auto value = top; value > 0 && value + scanned_sizes > top; --value) {
      if (fits(value)) return;
    }
    const auto fast = smooth_numbers(fast_factor, top);
    for (auto size = fast.rbegin(); size != fast.rend() && !fits(*size);) ++size;
    bisect(top, [](std::uint64_t value) { return largest_prime_factor_of(value) <= largest_radix; });
    climb(scanned_sizes);
  }

  /// Among the values above the best so far, and below `high`, that are `wanted`.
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

  /// Until so many in a row above the best do not fit.
  void climb(std::uint64_t misses) {
    for (auto value = best() + 1; value <= std::min(best() + misses, found_.search.most_by_data); ++value) fits(value);
  }

  std::string id_;
  const Description& subject_;
  std::optional<Members> members_;
  std::vector<std::uint64_t> axes_;
  FitChecker& checker_;
  std::map<std::uint64_t, Fits> tried_;
  std::map<std::uint64_t, Need> misses_;
  bool insisting_ = false;
  int faults_ = 0;
  Found found_;
};

}  // namespace

Found find_largest(const std::string& id, const Description& subject, FitChecker& checker) {
  if (!checker.room_bytes()) throw UsageError("--largest needs to know how much memory there is. Give --memory.");
  if (subject.min_device_bytes == 0) {
    throw UsageError(fmt::format("--largest: {} keeps its data on the host, so the GPU sets no limit to its size", id));
  }
  return Search(id, subject, checker).run();
}

}  // namespace gpuqual::fit
