#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/comparison_text.hpp"
#include "tests/analysis/runs.hpp"
#include "tests/report/summaries.hpp"

namespace gpuqual::test {

inline constexpr std::uint64_t mib = 1U << 20U;

/// A run in which every case passes and takes 1 ms, give or take 0.2%, until a test changes it.
struct RunBuilder {
  RunHeader header;
  std::vector<CheckResult> checks;
  std::vector<TimingResult> rounds;
  bool finished = true;

  explicit RunBuilder(const std::vector<std::string>& ids, int round_count = 5) : header(header_of(ids, round_count)) {
    header.settings.kept_cache = false;
    header.machine.gpu.uuid = "0123-abcd";
    for (const auto& id : ids) {
      auto& check = checks.emplace_back(check_of(id));
      check.checks = {{.metric = "l2", .value = 0.2, .limit = 1}};
      check.memory = {MemoryMethod::traced, 100 * mib, 0, 100 * mib, 110 * mib, 0};
      check.first_plan_ms = 200;
      check.digest = "d1";
      for (int round = 1; round <= round_count; ++round) {
        const double jitter = 1 + 0.001 * (round % 5 - 2);
        rounds.emplace_back(round_of(id, round, {jitter})).plan_ms = 10 * jitter;
      }
    }
  }

  CheckResult& check(const std::string& id) { return *std::ranges::find(checks, id, &CheckResult::id); }

  RunBuilder& each_round(const std::string& id, const std::function<void(TimingResult&)>& change) {
    for (auto& round : rounds) {
      if (round.id == id) change(round);
    }
    return *this;
  }

  RunBuilder& slow(const std::string& id, double ratio) {
    return each_round(id, [&](TimingResult& round) { round.samples_ms.front() *= ratio; });
  }

  /// Adds the values that the first release did not record.
  RunBuilder& with_new_measures() {
    header.machine.host.all_variables = true;
    for (auto& round : rounds) {
      round.method = TimingMethod::gated;
      round.call_ms = 0.008 + 0.001 * (round.round % 3);
      round.deterministic = true;
      round.resident = {10 * mib, mib, 700 * mib, 200 * mib};
    }
    return *this;
  }

  /// Varies the case's rounds by up to 10% either way.
  RunBuilder& add_noise(const std::string& id) {
    return each_round(id, [](TimingResult& round) { round.samples_ms.front() *= 1 + 0.05 * (round.round % 5 - 2); });
  }

  /// Returns a copy with a later start, so that it is not recognised as the same run.
  [[nodiscard]] RunBuilder a_day_later() const {
    auto copy = *this;
    copy.header.started = "2031-04-06T06:07:08Z";
    return copy;
  }

  [[nodiscard]] Run run() const {
    std::vector<Entry> entries(checks.begin(), checks.end());
    entries.insert(entries.end(), rounds.begin(), rounds.end());
    return finished ? finished_run(header, entries) : unfinished_run(header, entries);
  }
};

/// Returns the ids "c/1", "c/2" and so on.
inline std::vector<std::string> numbered(int count) {
  std::vector<std::string> ids;
  for (int number = 1; number <= count; ++number) ids.push_back("c/" + std::to_string(number));
  return ids;
}

/// A comparison, with the runs that it points into.
struct Compared {
  RunResult before;
  RunResult after;
  Comparison result;

  Compared(const RunBuilder& earlier, const RunBuilder& later,
           const CompareOptions& options = CompareOptions{Thresholds()})
      : before(result_of(earlier.run())),
        after(result_of(later.a_day_later().run())),
        result(compare(before, after, options)) {}

  [[nodiscard]] int status() const { return result.verdict.exit_status(); }
  [[nodiscard]] std::string line() const { return verdict_text(result).line(); }
  [[nodiscard]] std::string summary() const { return lines_of(summary_of(result)); }
  [[nodiscard]] std::vector<std::string> notes() const { return notes_on(result); }

  /// Describes the findings in the form "slower a; faster b".
  [[nodiscard]] std::string findings() const {
    std::string text;
    for (const auto& one : result.findings) {
      text.append(text.empty() ? "" : "; ").append(one.accepted.empty() ? "" : "accepted ");
      text.append(name_of(one.kind)).append(" ").append(one.id);
    }
    return text;
  }
};

}  // namespace gpuqual::test
