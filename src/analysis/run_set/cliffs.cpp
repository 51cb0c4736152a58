#include "analysis/run_set/cliffs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <tuple>

#include "analysis/run_set/sizes.hpp"
#include "suite/id_parts.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// The number of sizes searched on each side. In a sweep of every length up to 4096, a good size is always this near.
constexpr std::size_t max_neighbours = 64;
/// The total cost must be higher too, by this factor. Otherwise every small case that is dominated by launch overhead
/// would be a cliff, because its cost per element is higher.
constexpr double min_whole_factor = 1.1;
/// A memory cliff must cost this many extra bytes, because a library's tables of a few MiB would dwarf a small case.
constexpr double min_extra_bytes = 4 << 20;

struct Member {
  const CaseAcrossRuns* row = nullptr;
  std::vector<std::uint64_t> axes;
};

struct Series {
  bool is_option = false;
  std::vector<Member> members;  // sorted by number of elements
};

struct SizeCost {
  const Member* member = nullptr;
  double elements = 0;
  double per_element = 0;
  double spread = 0;

  [[nodiscard]] double whole() const { return per_element * elements; }
};

std::vector<Series> series_of(std::span<const CaseAcrossRuns> cases) {
  std::map<std::string, Series> by_name;
  for (const auto& row : cases) {
    if (row.detail->elements == 0) continue;
    for (auto& part : size_parts(row.id)) {
      auto& series = by_name[std::move(part.series)];
      series.is_option = part.is_option;
      series.members.push_back({.row = &row, .axes = std::move(part.axes)});
    }
  }
  std::vector<Series> all;
  for (auto& [name, series] : by_name) {
    if (series.members.size() < 2) continue;
    std::ranges::stable_sort(series.members, {}, [](const Member& one) { return one.row->detail->elements; });
    all.push_back(std::move(series));
  }
  return all;
}

/// Leaves out disturbed times and sampled peaks, which are unreliable.
std::vector<SizeCost> readings_of(const Series& series, std::size_t run, Cost cost) {
  std::vector<SizeCost> readings;
  for (const auto& member : series.members) {
    const auto& in_run = member.row->in_runs[run];
    if (!in_run.passed()) continue;
    const auto& result = *in_run.result;
    const auto elements = static_cast<double>(member.row->detail->elements);
    const double ms = result.disturbed ? 0 : result.time_ms.value_or(0);
    const auto bytes = static_cast<double>(result.memory_sampled() ? 0 : result.memory.peak_bytes.value_or(0));
    if (cost == Cost::time && ms > 0) readings.push_back({&member, elements, ms / elements, result.spread.value_or(0)});
    if (cost == Cost::memory && bytes > 0) readings.push_back({&member, elements, bytes / elements});
  }
  return readings;
}

bool are_close(const SizeCost& a, const SizeCost& b, bool is_option) {
  // An option that does not change the number of elements, such as a stride, is not a size.
  if (is_option && a.elements == b.elements) return false;
  return are_neighbours(a.member->axes, b.member->axes);
}

/// Returns the nearest good size, or null if `poor` is no cliff. Ties go to the larger, since data can be padded.
const SizeCost* nearest_good(const SizeCost& poor, std::span<const SizeCost> around, bool is_option) {
  double cheapest = poor.per_element / cliff_factor;
  bool any = false;
  for (const auto& one : around) {
    if (one.per_element > cheapest || !are_close(poor, one, is_option)) continue;
    cheapest = one.per_element;
    any = true;
  }
  if (!any) return nullptr;
  const double most = std::min(cheapest * good_factor, poor.per_element / cliff_factor);
  const auto distance = [&](const SizeCost& one) {
    return std::max(one.elements / poor.elements, poor.elements / one.elements);
  };
  const SizeCost* nearest = nullptr;
  for (const auto& one : around) {
    if (one.per_element > most || !are_close(poor, one, is_option)) continue;
    if (nearest == nullptr || distance(one) <= distance(*nearest)) nearest = &one;
  }
  return nearest;
}

/// Even the fastest round of the poor size must be slower than the slowest of the good one.
bool stands_out(const SizeCost& poor, const SizeCost& good, Cost cost) {
  if (cost == Cost::memory && poor.whole() - good.whole() < min_extra_bytes) return false;
  return poor.whole() * (1 - poor.spread) >= min_whole_factor * good.whole() * (1 + good.spread);
}

void add_cliffs(const Series& series, std::size_t run, Cost cost, std::vector<Cliff>& cliffs) {
  const auto readings = readings_of(series, run, cost);
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const auto first = index - std::min(index, max_neighbours);
    const auto last = std::min(readings.size(), index + max_neighbours + 1);
    const auto& poor = readings[index];
    const auto* good = nearest_good(poor, std::span(readings).subspan(first, last - first), series.is_option);
    if (good == nullptr || !stands_out(poor, *good, cost)) continue;
    cliffs.push_back({.cost = cost,
                      .poor = poor.member->row,
                      .good = good->member->row,
                      .highest = {.run = run, .factor = poor.per_element / good->per_element}});
  }
}

/// True if the case itself decides how much memory it takes beyond its data, and no library does.
bool chooses_its_memory(const CaseResult& one) {
  const auto is_choice = [](const IdPart& part) {
    // The search for the fastest algorithm has a timer of its own, which is twice the size of the L2 cache.
    return (part.key == "workspace" && parse_unsigned(part.value.value_or(""))) || part.text == "impl=fastest";
  };
  const auto promise = one.traits->traits.find("memory");
  const bool bounded = promise != one.traits->traits.end() && promise->second == "bounded";
  return one.whole_card || bounded || std::ranges::any_of(split_id(one.id), is_choice);
}

void add_outsized_work_area(const CaseAcrossRuns& row, std::size_t run, std::vector<Cliff>& cliffs) {
  if (!row.in_runs[run].passed()) return;
  const auto& one = *row.in_runs[run].result;
  const auto extra_bytes = one.work_area_without_handles_bytes();
  const auto data_bytes = one.operand_bytes.value_or(0);
  if (extra_bytes < outsized_bytes || data_bytes == 0 || one.memory_sampled() || chooses_its_memory(one)) return;
  const double times_data = static_cast<double>(extra_bytes) / static_cast<double>(data_bytes);
  if (times_data >= outsized_factor)
    cliffs.push_back({.cost = Cost::memory, .poor = &row, .highest = {.run = run, .factor = 1 + times_data}});
}

auto identity_of(const Cliff& cliff) { return std::tuple(cliff.poor, cliff.cost, cliff.good); }

}  // namespace

std::string_view name_of(Cost cost) { return cost == Cost::time ? "time" : "memory"; }

std::optional<double> cliff_height(const CaseResult& one, const NeighbourTime& neighbour) {
  if (one.disturbed || !one.time_ms || one.elements == 0 || neighbour.elements == 0) return std::nullopt;
  const auto cost_of = [&](std::uint64_t count, double ms) {
    const auto elements = static_cast<double>(count);
    // The neighbour has one round, so it is taken to vary as much as the case does.
    return SizeCost{.elements = elements, .per_element = ms / elements, .spread = one.spread.value_or(0)};
  };
  const auto poor = cost_of(one.elements, *one.time_ms);
  const auto good = cost_of(neighbour.elements, neighbour.time_ms);
  const double factor = poor.per_element / good.per_element;
  const bool is_cliff = std::isfinite(factor) && factor >= cliff_factor && stands_out(poor, good, Cost::time);
  return is_cliff ? std::optional(factor) : std::nullopt;
}

std::vector<Cliff> cliffs_of(std::span<const CaseAcrossRuns> cases, std::size_t runs) {
  const auto all_series = series_of(cases);
  std::vector<std::vector<Cliff>> by_run(runs);
  for_each_index(by_run.size(), [&](std::size_t run) {
    for (const auto& row : cases) add_outsized_work_area(row, run, by_run[run]);
    for (const auto& series : all_series) {
      for (const auto cost : {Cost::time, Cost::memory}) add_cliffs(series, run, cost, by_run[run]);
    }
  });
  std::map<decltype(identity_of({})), Cliff> merged;
  for (const auto& found : by_run) {
    for (const auto& one : found) {
      auto& cliff = merged.try_emplace(identity_of(one), one).first->second;
      cliff.heights.push_back(one.highest);
      if (one.highest.factor > cliff.highest.factor) cliff.highest = one.highest;
    }
  }
  std::vector<Cliff> cliffs;
  cliffs.reserve(merged.size());
  for (auto& [identity, cliff] : merged) cliffs.push_back(std::move(cliff));
  std::ranges::stable_sort(cliffs, std::greater(), [](const Cliff& one) { return one.highest.factor; });
  return cliffs;
}

}  // namespace gpuqual
