#include "analysis/compare/acceptance.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/time_change.hpp"
#include "gpuqual/errors.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t max_entries = 1000;
constexpr std::string_view entry_form =
    "PATTERN KIND BOUND REASON, as in: fft/c2c/f64/* slower 10% Agreed with the users";

/// Removes the first word from `rest` and returns it. A space inside braces, as in "{1, 2}", does not end a word.
std::string_view take_word(std::string_view& rest) {
  std::size_t end = 0;
  for (bool in_braces = false; end < rest.size(); ++end) {
    in_braces = rest[end] == '{' || (in_braces && rest[end] != '}');
    if (!in_braces && (rest[end] == ' ' || rest[end] == '\t')) break;
  }
  const auto word = rest.substr(0, end);
  rest = trim(rest.substr(end));
  return word;
}

FindingKind read_kind(std::string_view word) {
  std::vector<std::string_view> names;
  for (auto kind = FindingKind{}; is_regression(kind); kind = static_cast<FindingKind>(names.size())) {
    if (name_of(kind) == lower_case(word)) return kind;
    names.push_back(name_of(kind));
  }
  throw UsageError(
      fmt::format("\"{}\" is not a kind of finding. The kinds are {}", abridged(word), fmt::join(names, ", ")));
}

std::optional<GrowthLimit> take_bound(std::string_view& rest, FindingKind kind) {
  std::string word(take_word(rest));
  // "any" is allowed for error growth: the tolerance still bounds the error, and the earlier error may have been 0.
  if (lower_case(word) == "any" && (kind < FindingKind::slower || kind == FindingKind::error_growth))
    return std::nullopt;
  if (kind < FindingKind::slower) {
    throw UsageError(fmt::format(R"({} has no size, so its bound is "any", not "{}")", name_of(kind), abridged(word)));
  }
  // A space may separate the number from its unit, as in "64 MiB".
  if (word.find_first_not_of("+0123456789.,") == std::string::npos) word.append(" ").append(take_word(rest));
  const auto bound = parse_growth_limit(word);
  const bool in_bytes = kind >= FindingKind::memory && kind <= FindingKind::leak;
  if (bound && (in_bytes || bound->unit == GrowthLimit::Unit::fraction)) return bound;
  throw UsageError(fmt::format("\"{}\" is not a valid bound for {}. Write how much it may grow, as in {}2.5% or 3x",
                               abridged(word), name_of(kind), in_bytes ? "64MiB, " : ""));
}

Acceptance read_entry(std::string_view rest, const std::string& origin) {
  const auto pattern = take_word(rest);
  const auto kind_word = take_word(rest);
  if (rest.empty()) throw UsageError(fmt::format("an entry is {}", entry_form));
  Acceptance entry{.origin = origin, .pattern = IdPattern(pattern), .kind = read_kind(kind_word)};
  if (is_failure(entry.kind) && pattern.find('*') != std::string_view::npos) {
    throw UsageError(fmt::format(
        "\"{}\" would also accept every later {} finding. Name the cases without *, as in fft/c2c/f32/{{64,128}}",
        abridged(pattern), name_of(entry.kind)));
  }
  entry.bound = take_bound(rest, entry.kind);
  if (rest.empty()) throw UsageError(fmt::format("the reason is missing. An entry is {}", entry_form));
  entry.reason = rest;
  return entry;
}

/// Returns the kind of entry that can accept a finding. An inconclusive time needs the entry that a slowdown would.
FindingKind at_worst(const Finding& finding) {
  if (!is_inconclusive(finding.kind)) return finding.kind;
  return slower_kind(finding.measure);
}

bool within(const Finding& finding, const std::optional<GrowthLimit>& bound) {
  if (!bound) return true;
  if (bound->unit == GrowthLimit::Unit::bytes) return finding.grown_bytes().value_or(HUGE_VAL) <= bound->value;
  if (!is_regression(finding.kind)) return finding.interval && finding.interval->high <= 1 + bound->value;
  return finding.ratio && *finding.ratio <= 1 + bound->value;
}

}  // namespace

std::vector<Acceptance> read_acceptances(const std::string& name, std::string_view text) {
  std::vector<Acceptance> entries;
  for_each_line(name, text, [&](std::string_view line, const std::string& place) {
    if (entries.size() == max_entries) throw UsageError(fmt::format("more than {} entries", max_entries));
    entries.push_back(read_entry(line, place));
  });
  return entries;
}

std::vector<Acceptance> read_acceptance_files(const std::vector<std::string>& files) {
  std::vector<Acceptance> entries;
  for (const auto& file : files) {
    std::ranges::move(read_acceptances(file, read_text_file(file)), std::back_inserter(entries));
  }
  return entries;
}

std::vector<UnusedAcceptance> accept(const std::vector<Acceptance>& entries, std::vector<Finding>& findings) {
  std::vector<UnusedAcceptance> unused;
  for (const auto& entry : entries) {
    std::size_t covered = 0;
    std::size_t exceeding = 0;
    for (auto& finding : findings) {
      if (at_worst(finding) != entry.kind || !entry.pattern.matches(finding.id)) continue;
      const bool covers = within(finding, entry.bound);
      ++(covers ? covered : exceeding);
      if (covers && finding.accepted.empty()) finding.accepted = entry.reason;
    }
    if (exceeding > 0 || covered == 0) unused.push_back({entry.origin, exceeding});
  }
  return unused;
}

}  // namespace gpuqual
