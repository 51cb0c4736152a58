#include <gmock/gmock.h>

#include <random>

#include "tests/support/described.hpp"
#include "workloads/fft/kernels/host/passes.hpp"

namespace gpuqual::staged {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Problem draw_problem(std::mt19937_64& random) {
  Problem problem{.kind = static_cast<Kind>(random() % 3),
                  .precision = static_cast<Precision>(random() % 2),
                  .shape = std::vector<std::uint64_t>(2 + random() % 2),
                  .batch = 1 + random() % 3,
                  .inplace = random() % 2 == 0};
  for (auto& size : problem.shape) size = 1 + random() % (random() % 2 == 0 ? 5 : 300);
  return problem;
}

TEST(Passes, EachAxisIsTransformedOnceInSlabsThatFit) {
  std::mt19937_64 random(1);
  for (int draw = 0; draw < 2000; ++draw) {
    SCOPED_TRACE(draw);
    const auto problem = draw_problem(random);
    const auto slab_bytes = least_slab_bytes(problem) << (random() % 18);
    const auto passes = passes_of(problem, slab_bytes);
    std::uint64_t transformed = 1;
    for (const auto& pass : passes) {
      EXPECT_LE(pass.slab_bytes(), slab_bytes);
      EXPECT_LE(pass.slab_columns, pass.columns);
      for (const auto size : pass.shape) transformed *= size;
    }
    for (const auto size : problem.shape) {
      EXPECT_EQ(transformed % size, 0U);
      transformed /= size;
    }
    EXPECT_EQ(transformed, 1U);
    EXPECT_TRUE(passes.front().reads_input && passes.back().writes_output);
  }
}

TEST(Passes, ThereAreAsFewAsTheSlabAllows) {
  const Problem cube{.shape = {64, 64, 64}};
  EXPECT_EQ(passes_of(cube, 64UL * 64 * 64 * 8).size(), 1U);
  EXPECT_EQ(passes_of(cube, 64UL * 64 * 8).size(), 2U);
  EXPECT_EQ(passes_of(cube, 64UL * 64 * 8 - 1).size(), 3U);
}

TEST(StagedCase, SharesItsProblemWithTheOtherTransformsAndKeepsItsDataOnTheHost) {
  const auto staged = describe("fft/r2c/f32/16384x16384/impl=staged/host=pageable/budget=100000000");
  const auto whole = describe("fft/r2c/f32/16384x16384");
  EXPECT_EQ(staged.problem, whole.problem);
  EXPECT_EQ(staged.baseline, whole.baseline);
  EXPECT_LT(staged.max_device_bytes, whole.min_device_bytes / 10);
  EXPECT_GT(staged.host_bytes, whole.min_device_bytes);
}

TEST(StagedCase, RejectsWhatItCannotDoAndSaysWhy) {
  for (const auto& [id, words] :
       std::vector<std::pair<std::string, const char*>>{{"f32/64/impl=staged", "2 or 3 axes"},
                                                        {"f16/64x64/impl=staged", "only for impl=cufft"},
                                                        {"f32/64x64/istride=2/impl=staged", "default layout"},
                                                        {"f32/64x64/budget=12287/impl=staged", "at least 12288"},
                                                        {"f32/64x64/budget=99999", "only for impl=staged"}}) {
    EXPECT_THAT([id = id] { describe("fft/c2c/" + id); }, ThrowsMessage<UsageError>(HasSubstr(words))) << id;
  }
}

}  // namespace
}  // namespace gpuqual::staged
