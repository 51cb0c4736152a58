#include "results/results.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

namespace gpuqual {
namespace {

TEST(Judge, ValueAtItsTolerancePasses) { EXPECT_TRUE(judge({{"l2", 1, 1}, {"guard_bytes", 0, 0}}).passed()); }

TEST(Judge, OneFailedCheckFailsTheCaseAndIsTheWorst) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<std::pair<double, double>> misses{
      {std::nextafter(1.0, 2.0), 1}, {1, 0},    {nan, 1}, {infinity, 1}, {-infinity, 1}, {0, nan}, {0, infinity},
      {infinity, infinity},          {nan, nan}};
  for (const auto& [value, limit] : misses) {
    const std::vector<Check> checks{{"before", 1, 1}, {"miss", value, limit}, {"after", 1, 1}};
    EXPECT_EQ(judge(checks).outcome, Outcome::failed) << value << " against " << limit;
    EXPECT_EQ(find_worst_check(checks)->metric, "miss") << value << " against " << limit;
  }
}

TEST(Judge, ReasonNamesOnlyTheFailedChecks) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(judge({{"l2", 2, 1, 1}, {"max", 1, 2, 1}, {"l2", nan, 1, 2}}).reason,
            "l2 is 2 against a tolerance of 1 in execution 1; l2 is nan against a tolerance of 1 in execution 2");
}

TEST(Judge, WorstIsByRatioToToleranceAndPrefersAMeasurementToACount) {
  EXPECT_EQ(find_worst_check({{"large", 5, 100}, {"near", 1, 2}})->metric, "near");
  EXPECT_EQ(find_worst_check({{"guard_bytes", 0, 0}, {"l2", 0, 1}})->metric, "l2");
  EXPECT_EQ(find_worst_check({}), nullptr);
}

}  // namespace
}  // namespace gpuqual
