#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>

#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

/// Random pairs of runs near the borders between the verdicts, and random ways to make the later one worse.
class Worsening {
 public:
  explicit Worsening(unsigned seed) : random_(seed) {}

  RunBuilder draw(int cases, double noise, bool alternated) {
    auto draft = RunBuilder(numbered(cases), pick({2, 3, 5, 5, 8, 12})).with_new_measures();
    draft.header.settings.alternation = alternated ? "x" : "";
    for (auto& round : draft.rounds) {
      round.samples_ms.assign(5, std::exp(normal(noise)) * (random_() % 60 == 0 ? 2 : 1));
      round.plan_ms = 10 * std::exp(normal(4 * noise));
      round.call_ms = 0.05 * std::exp(normal(4 * noise));
    }
    return draft;
  }

  /// Increases one value in one round, or in every round of a case.
  void worsen(RunBuilder& draft) {
    const auto chosen = draft.rounds.at(random_() % draft.rounds.size());
    const double factor = pick({1.005, 1.01, 1.02, 1.05, 1.2, 2.0, 10.0, 100.0});
    const bool every_round = factor < 1.5 && random_() % 2 == 0;
    const auto figure = random_() % 10;
    const auto launch = random_() % 5;
    draft.each_round(chosen.id, [&](TimingResult& round) {
      if (!every_round && round.round != chosen.round) return;
      if (figure == 0) round.plan_ms = round.plan_ms.value() * factor;
      if (figure == 1) round.call_ms = round.call_ms.value() * factor;
      if (figure == 2 || figure == 3) round.samples_ms.at(launch) *= factor;
      for (auto& sample : round.samples_ms) sample *= figure > 4 ? factor : 1;
    });
    if (figure != 4) return;
    auto& check = draft.check(chosen.id);
    auto& memory = check.memory;
    const auto grow = [&](std::optional<std::uint64_t>& bytes) {
      bytes = bytes.value() + static_cast<std::uint64_t>((factor - 1) * 1e7);
    };
    if (launch == 0) check.checks[0].value = std::min(1.0, check.checks[0].value * factor);
    if (launch == 1) check.first_plan_ms = check.first_plan_ms.value() * factor;
    if (launch >= 2) grow(launch == 2 ? memory.reported_bytes : memory.peak_bytes);
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

 private:
  double normal(double deviation) { return std::normal_distribution(0.0, deviation)(random_); }

  std::mt19937 random_;
};

TEST(Monotonic, MakingAMeasurementOfTheLaterRunWorseNeverImprovesTheVerdict) {
  std::map<std::pair<VerdictStatus, VerdictStatus>, int> changes;
  for (unsigned seed = 0; seed < 400; ++seed) {
    Worsening worsening(seed);
    const int cases = worsening.pick({1, 1, 2, 3, 21});
    const bool alternated = worsening.pick({false, false, true});
    const auto before = result_of(worsening.draw(cases, worsening.pick({0.001, 0.004, 0.01}), alternated).run());
    auto after = worsening.draw(cases, worsening.pick({0.001, 0.004, 0.02}), alternated).a_day_later();
    after.header.machine.gpu.uuid += worsening.pick({"", "", "-another"});
    auto previous = VerdictStatus::pass;
    for (int step = 0; step < 12; ++step) {
      const auto later = result_of(after.run());
      const auto status = compare(before, later, {Thresholds()}).verdict.status();
      ASSERT_GE(status, previous) << "seed " << seed << ", step " << step;
      ++changes[{previous, status}];
      previous = status;
      worsening.worsen(after);
    }
  }
  // The property would hold trivially if the runs never crossed a border, or were never made worse beyond one.
  EXPECT_EQ(changes.size(), 6);
  for (const auto& [change, count] : changes) EXPECT_GT(count, 30);
}

}  // namespace
}  // namespace gpuqual::test
