#include "analysis/compare/changes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace gpuqual {
namespace {

constexpr double memory_share = 0.03;
constexpr double least_traced_bytes = 0x1p20;
/// Sampling counts loaded code and the driver's rounding.
constexpr double least_sampled_bytes = 0x1p26;
/// Next to a CUDA context of half a GiB, less is of no account.
constexpr double least_process_bytes = 0x1p24;
/// An error has grown markedly if it has doubled and gained this share of its limit.
constexpr double least_error_gain = 0.1;
/// The error of a few numbers is a matter of luck, so it must grow fourfold.
constexpr std::uint64_t few_elements = 1000;

std::optional<Kind> kind_of_outcome(const std::optional<Status>& before, const Status& after) {
  const bool ran_before = before && before->outcome != Outcome::skipped;
  if (after.bad() && before && before->outcome == after.outcome && before->cause == after.cause) {
    return Kind::still_failing;
  }
  switch (after.outcome) {
    case Outcome::failed:
      return Kind::wrong;
    case Outcome::error:
      return after.cause == Cause::timeout ? Kind::hung : Kind::crashed;
    case Outcome::known:
      return before && before->outcome != Outcome::known ? std::optional(Kind::known) : std::nullopt;
    case Outcome::skipped:
      return ran_before ? std::optional(Kind::skipped) : std::nullopt;
    default:
      return before && !before->passed() ? std::optional(Kind::fixed) : std::nullopt;
  }
}

void add_outcome(const CasePair& pair, std::vector<Finding>& findings) {
  const auto before = pair.before != nullptr ? pair.before->status : std::nullopt;
  const auto was = fmt::format("its outcome was {}", before ? name_of(before->outcome) : "not known");
  if (pair.after == nullptr) {
    if (before && before->outcome == Outcome::skipped) return;
    findings.push_back({.kind = Kind::vanished, .id = pair.either().id, .detail = "not in the later run; " + was});
  } else if (const auto& after = pair.after->status) {
    if (const auto kind = kind_of_outcome(before, *after)) {
      findings.push_back({.kind = *kind, .id = pair.after->id, .detail = after->passed() ? was : after->reason});
    }
  }
}

/// Empty unless the two differ by `least_bytes` and by the share that counts.
std::optional<Finding> byte_change(std::uint64_t before, std::uint64_t after, double least_bytes, Kind more,
                                   Kind less) {
  const auto was = static_cast<double>(before);
  const auto now = static_cast<double>(after);
  if (std::abs(now - was) < std::max(least_bytes, memory_share * std::min(was, now))) return std::nullopt;
  return Finding{.kind = after > before ? more : less,
                 .detail = fmt::format("{} -> {}", format_bytes(before), format_bytes(after)),
                 .ratio = before > 0 ? std::optional(now / was) : std::nullopt,
                 .grown_bytes = now - was};
}

void add_peak(const CasePair& pair, std::vector<Finding>& findings) {
  const auto& before = pair.before->memory;
  const auto& after = pair.after->memory;
  if (!before.peak_bytes || !after.peak_bytes) return;
  const auto data_bytes =
      std::min({before.data_bytes.value_or(0), after.data_bytes.value_or(0), *before.peak_bytes, *after.peak_bytes});
  auto finding =
      byte_change(*before.peak_bytes - data_bytes, *after.peak_bytes - data_bytes,
                  memory_was_sampled(pair) ? least_sampled_bytes : least_traced_bytes, Kind::memory, Kind::less_memory);
  if (!finding) return;
  finding->id = pair.after->id;
  finding->detail += " beyond the data";
  if (before.reported_bytes && after.reported_bytes && before.reported_bytes != after.reported_bytes) {
    finding->detail += fmt::format("; reported work area {} -> {}", format_bytes(*before.reported_bytes),
                                   format_bytes(*after.reported_bytes));
  }
  findings.push_back(std::move(*finding));
}

void add_leak(const CasePair& pair, std::vector<Finding>& findings) {
  const auto& before = pair.before->memory.leaked_bytes;
  const auto& after = pair.after->memory.leaked_bytes;
  if (!before || !after) return;
  auto finding =
      byte_change(*before, *after, memory_was_sampled(pair) ? least_sampled_bytes : 1, Kind::leak, Kind::smaller_leak);
  if (!finding) return;
  finding->id = pair.after->id;
  finding->detail += " left behind by each plan";
  findings.push_back(std::move(*finding));
}

/// The metric that changed most, and growth before any fall.
void add_error(const CasePair& pair, std::vector<Finding>& findings) {
  const double factor = pair.after->elements < few_elements ? 4 : 2;
  std::optional<Finding> chosen;
  std::pair<bool, double> weight;
  for (const auto& after : pair.after->errors) {
    const auto before = std::ranges::find(pair.before->errors, after.metric, &Check::metric);
    if (before == pair.before->errors.end()) continue;
    const auto [low, high] = std::minmax(before->value, after.value);
    const std::pair change{after.value > before->value, (high - low) / after.limit};
    if (high < factor * low || change.second < least_error_gain || change < weight) continue;
    weight = change;
    chosen = {.kind = change.first ? Kind::error_growth : Kind::smaller_error,
              .id = pair.after->id,
              .detail = fmt::format("{} {:.3g} -> {:.3g}, with a limit of {:.3g}", after.metric, before->value,
                                    after.value, after.limit),
              .ratio = before->value > 0 ? std::optional(after.value / before->value) : std::nullopt};
  }
  if (chosen) findings.push_back(std::move(*chosen));
}

void add_behaviour(const CasePair& pair, std::vector<Finding>& findings) {
  std::vector<std::string> changes;
  for (const auto& [name, now] : pair.after->behaviours) {
    const auto was = pair.before->behaviours.find(name);
    if (was == pair.before->behaviours.end() || was->second == now) continue;
    changes.push_back(fmt::format("{}: {} -> {}", name, was->second, now));
  }
  if (changes.empty()) return;
  findings.push_back(
      {.kind = Kind::behaviour, .id = pair.after->id, .detail = fmt::format("{}", fmt::join(changes, "; "))});
}

}  // namespace

bool memory_was_sampled(const CasePair& pair) {
  return pair.both_passed() &&
         (pair.before->memory.method == MemoryMethod::sampled || pair.after->memory.method == MemoryMethod::sampled);
}

void add_changes(const CasePair& pair, std::vector<Finding>& findings) {
  if (pair.both_checked()) add_behaviour(pair, findings);
  if (!pair.both_passed()) {
    add_outcome(pair, findings);
    return;
  }
  add_peak(pair, findings);
  add_leak(pair, findings);
  add_error(pair, findings);
}

void add_process_memory(const Sides& sides, std::vector<Finding>& findings) {
  // Each new worker allocates it again, during whichever case first needs it.
  if (!sides.same_order() || sides.before.resumed || sides.after.resumed) return;
  std::uint64_t before_bytes = 0;
  std::uint64_t after_bytes = 0;
  for (const auto& pair : sides.pairs) {
    if (pair.before->passed() != pair.after->passed() || memory_was_sampled(pair)) return;
    const auto& before = pair.before->memory.process_bytes;
    const auto& after = pair.after->memory.process_bytes;
    if (!pair.both_passed() || pair.after->shared_card || !before || !after) continue;
    before_bytes += *before;
    after_bytes += *after;
  }
  auto finding = byte_change(before_bytes, after_bytes, least_process_bytes, Kind::memory, Kind::less_memory);
  if (!finding) return;
  finding->id = whole_run_id;
  finding->detail += " that the libraries allocate once for a process";
  findings.push_back(std::move(*finding));
}

}  // namespace gpuqual
