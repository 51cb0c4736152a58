#include "suite/random_cases.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/registry.hpp"
#include "workloads/built_in.hpp"

namespace gpuqual::fft {
namespace {

std::vector<Description> draws(Seed random_seed, std::uint64_t count) {
  Registry registry;
  add_built_in_families(registry);
  std::vector<Description> descriptions;
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto id = random_case(random_seed, index);
    descriptions.push_back(registry.make(id).description);
    EXPECT_EQ(descriptions.back().id, id);
  }
  return descriptions;
}

TEST(RandomCases, AreCanonicalAndWithinTheLimitAndMostlyDistinct) {
  std::set<std::string> ids;
  for (const Seed random_seed : {Seed{0}, Seed{1}, ~Seed{0}}) {
    for (const auto& one : draws(random_seed, 2000)) {
      ASSERT_LE(one.elements, most_random_elements) << one.id;
      ids.insert(one.id);
    }
  }
  EXPECT_GT(ids.size(), 5400U);
}

TEST(RandomCases, AThousandMeetEveryFormAndEveryKindOfBoundary) {
  std::map<std::string, int> seen;
  for (const auto& one : draws(3, 1000)) {
    ++seen[one.traits.at("kind") + one.traits.at("precision") + std::to_string(one.shape.size())];
    const auto prime = std::stoull(one.traits.at("largest_prime_factor"));
    ++seen[prime > 127 ? "large prime" : "small primes"];
    if (one.shape.size() > 1 && one.shape.back() <= 2) ++seen["thin"];
    if (std::ranges::count(one.shape, 1U) > 0) ++seen["flat"];
    if (one.elements > most_random_elements / 2) ++seen["large"];
    for (const std::string part :
         {"inplace", "inverse", "batch=65535", "batch=65536", "istride", "ostride", "planner", "stream", "work"}) {
      if (one.id.find(part) != std::string::npos) ++seen[part];
    }
  }
  EXPECT_LT(seen["flat"], 150);
  EXPECT_EQ(seen.size(), 18U + 14U);
  EXPECT_THAT(seen, testing::Each(testing::Pair(testing::_, testing::Ge(5))));
}

}  // namespace
}  // namespace gpuqual::fft
