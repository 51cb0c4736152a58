#include "analysis/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/run_verdict.hpp"
#include "analysis/timing_noise.hpp"
#include "analysis/verdict.hpp"
#include "report/run_text.hpp"
#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Statistics, IntervalFollowsStudentsT) {
  const auto estimate = estimate_of(std::vector<double>{1, 2, 3, 4, 5}).value();
  EXPECT_DOUBLE_EQ(estimate.mean, 3);
  // The tables give 2.776 for 4 degrees of freedom.
  EXPECT_NEAR(estimate.half_width(), 2.776 * std::sqrt(0.5), 1e-3);
  EXPECT_FALSE(estimate_of(std::vector<double>{1}));
}

TEST(Statistics, TheDeviationAmongValuesIsThatWithinTheirGroups) {
  std::mt19937 chance;
  std::vector<double> values(2000);
  for (auto& one : values) one = std::normal_distribution(5.0, 2.0)(chance);
  EXPECT_NEAR(deviation_among(values), 2, 0.1);
  for (std::size_t index = 0; index < values.size(); index += 2) values[index] += 1000;
  EXPECT_LT(deviation_among(values), 4.5);
  EXPECT_EQ(deviation_among({3, 3, 3}), 0);
}

TEST(Statistics, OneOutlierAmongEightDoesNoHarm) {
  const auto estimate = estimate_of(std::vector<double>{1, 2, 3, 4, 5, 6, 7, 1000}).value();
  EXPECT_DOUBLE_EQ(estimate.mean, 4.5);
  // The winsorised values are 2 2 3 4 5 6 7 7, and six are kept.
  EXPECT_DOUBLE_EQ(estimate.variance, 30.0 / (6 * 5));
}

TEST(Statistics, HolmStepsDownAndStopsAtTheFirstMiss) {
  // The one-sided chances are 0.001, 0.02, 0.025 and 0.5.
  std::vector<Estimate> estimates;
  for (const double z : {3.09, 2.054, 1.96, 0.0})
    estimates.push_back({.mean = z, .variance = 1, .degrees_of_freedom = 1e6});
  const auto is_positive = [&](std::size_t index, double tail) { return LogRatio(estimates[index]).low(tail) > 0; };
  EXPECT_THAT(holm(4, 4, 0.07, is_positive), ElementsAre(true, true, true, false));
  EXPECT_THAT(holm(4, 4, 0.055, is_positive), ElementsAre(true, false, false, false));
}

std::string fitness_of(const RunBuilder& draft) {
  const auto run = result_of(draft.run());
  return run_text(run, judge_run(run), Privacy::keep).fitness;
}

TEST(Statistics, TheIntervalOfARatioHasAbout95PercentCoverage) {
  std::mt19937 chance;
  for (const std::size_t rounds : {5U, 8U, 12U}) {
    const auto draw = [&] {
      std::vector<double> values(rounds);
      for (auto& one : values) one = std::normal_distribution(0.0, 0.02)(chance);
      return values;
    };
    int missed = 0;
    for (int repetition = 0; repetition < 4000; ++repetition) {
      const LogRatio ratio(draw(), estimate_of(draw()).value());
      missed += ratio.low() > 0 || ratio.high() < 0 ? 1 : 0;
    }
    EXPECT_LT(missed, 260) << rounds;
    EXPECT_GT(missed, 120) << rounds;
  }
}

TEST(Fitness, RunSaysWhetherItIsFitToBeABaseline) {
  RunBuilder draft(numbered(20));
  const auto fitness = [&] { return fitness_of(draft); };
  draft.add_noise("c/1");
  EXPECT_EQ(fitness(), "Fit to be a baseline: 19 of 20 timed cases steady enough to compare, but not c/1.");
  EXPECT_THAT(unsteady_cases(result_of(draft.run()), Thresholds()), ElementsAre("c/1"));
  draft.add_noise("c/2").add_noise("c/2");
  EXPECT_THAT(fitness(), StartsWith("Not fit to be a baseline: 2 of 20 timed cases too noisy"));
  EXPECT_THAT(fitness(), HasSubstr("especially c/2"));
  draft.finished = false;
  EXPECT_EQ(fitness(), "Not fit to be a baseline: it did not pass.");
  EXPECT_THAT(fitness_of(RunBuilder({"a"}, 1)), StartsWith("Not fit"));
  EXPECT_THAT(fitness_of(RunBuilder({"a"}, 0)), HasSubstr("not for speed"));
}

/// Runs of 100 cases from 0.02 to 20 ms, with as many rounds as a real run would give each. Every process shifts all
/// its cases together, and each by itself, the short ones most; one round in 200 is 15% slow; and each run has its own
/// GPU, which shifts every case by an amount that no round reveals.
class Simulation {
 public:
  explicit Simulation(unsigned seed) : random_(seed) {}

  RunResult run(double slowdown = 1) {
    auto summary = result_of(RunBuilder(numbered(cases), 0).run());
    summary.started += std::to_string(++runs_);
    std::vector<double> offsets(cases);
    const double gpu = normal(0.003);
    for (auto& offset : offsets) offset = gpu + normal(0.002) + std::log(slowdown);
    for (int round = 1; round <= 12; ++round) {
      const auto wanted = unsteady_cases(summary, Thresholds());
      const double process = normal(0.002);
      for (std::size_t index = 0; index < cases; ++index) {
        auto& one = summary.cases[index];
        if (round > 5 && !wanted.contains(one.id)) continue;
        const double ms = 0.02 * std::pow(1000, static_cast<double>(index) / cases);
        const double outlier = random_() % 200 == 0 ? 0.14 : 0;
        const double time = std::log(ms) + offsets[index] + process + normal(0.003 + 0.0004 / ms) + outlier;
        one.rounds.push_back({.round = round, .execution = time, .mean_execution = time, .call = NAN, .planning = NAN});
      }
    }
    return summary;
  }

 private:
  static constexpr int cases = 100;

  double normal(double deviation) { return std::normal_distribution(0.0, deviation)(random_); }

  std::mt19937 random_;
  int runs_ = 0;
};

TEST(Rates, AllOrderedPairsOfFiveUnchangedRunsPass) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    Simulation simulation(seed);
    std::vector<RunResult> runs(5);
    std::ranges::generate(runs, [&] { return simulation.run(); });
    for (const auto& before : runs) {
      for (const auto& after : runs) {
        if (&before == &after) continue;
        const auto comparison = compare(before, after, {Thresholds()});
        EXPECT_EQ(comparison.verdict.exit_status(), 0) << "seed " << seed << ": " << verdict_text(comparison).line();
      }
    }
  }
}

TEST(Rates, SlowdownOf5PercentIsCaughtIn95PercentOfCasesOver100Microseconds) {
  int cases = 0;
  int caught = 0;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    Simulation simulation(seed);
    const auto before = simulation.run();
    const auto after = simulation.run(1.05);
    const auto comparison = compare(before, after, {Thresholds()});
    EXPECT_EQ(comparison.verdict.exit_status(), 1);
    for (const auto& change : comparison.times) {
      if (change.measure != Measure::execution || change.before_ms <= 0.1) continue;
      ++cases;
      caught += change.trend == Trend::slower ? 1 : 0;
    }
  }
  EXPECT_GT(cases, 2000);
  EXPECT_GE(caught, 0.95 * cases);
}

}  // namespace
}  // namespace gpuqual::test
