#include <gmock/gmock.h>

#include "harness/check.hpp"
#include "tests/support/described.hpp"
#include "tests/support/usage_error.hpp"

namespace gpuqual {
namespace {

using testing::HasSubstr;
using Table = std::vector<std::pair<std::string, std::string>>;

TEST(FftOptions, DefaultsAreOmittedAndFollowTheOtherOptions) {
  const Table table{{"c2c/f32/8/istride=1/idist=8/inembed=8/planner=many64/work=library", "c2c/f32/8"},
                    {"r2c/f32/4x6/onembed=4x4/odist=16", "r2c/f32/4x6"},
                    {"r2c/f32/4x6/inplace/inembed=4x8", "r2c/f32/4x6/inplace"},
                    {"c2c/f32/8/istride=2/idist=16/batch=2", "c2c/f32/8/batch=2/istride=2"},
                    {"c2c/f32/8/reference=fftw", "c2c/f32/8"},
                    {"c2c/f32/268435456/reference=closed_form", "c2c/f32/268435456"}};
  for (const auto& [id, canonical] : table) EXPECT_EQ(describe("fft/" + id).id, "fft/" + canonical);
}

TEST(FftOptions, InvalidLayoutIsRejectedWithItsCause) {
  const Table table{{"c2c/f32/8x8/inembed=8x7", "inembed must be at least 8x8"},
                    {"r2c/f32/8/onembed=4", "onembed must be at least 5"},
                    {"r2c/f32/4x8/inplace/inembed=4x8", "inembed must be at least 4x10"},
                    {"c2c/f32/8/batch=3/idist=7", "overlap"},
                    {"c2c/f32/8/batch=3/odist=1/ostride=2", "odist=1/ostride=3"},
                    {"c2c/f32/8/inplace/ostride=2", "out of place"},
                    {"c2r/f32/8/inplace/istride=2", "takes no istride"},
                    {"r2c/f32/8/batch=2/inplace/idist=11", "even idist"},
                    {"c2c/f32/1024/istride=281474976710656", "spans more than"},
                    {"c2c/f32/8/batch=4294967296/idist=4294967296", "spans more than"},
                    {"c2c/f16/8/impl=fftw", "only for impl=cufft"},
                    {"c2c/f32/8/stream=graph/impl=fftw", "only for impl=cufft"}};
  for (const auto& row : table) {
    EXPECT_THAT(test::usage_error_of([&] { make("fft/" + row.first); }), HasSubstr(row.second)) << row.first;
  }
}

TEST(FftOptions, WhatCufftDocumentsAsUnsupportedIsSkippedWithTheReason) {
  const Table table{{"c2c/f16/24", "powers of two"},
                    {"r2c/bf16/8/istride=2", "real side"},
                    {"c2r/f16/8/ostride=2", "real side"},
                    {"c2c/f16/1024/batch=4194305", "at most 2^32"},
                    {"c2c/f16/8/planner=many", "cufftXtMakePlanMany"},
                    {"c2c/f16/8/callback=load", "no callbacks"},
                    {"c2c/f32/8/istride=2/planner=basic", "no layout"},
                    {"c2c/f32/8x8/batch=2/planner=basic", "no batch"},
                    {"c2c/f32/2147483648/planner=many", "32-bit"},
                    {"c2c/f32/4294967297", "above 127"},
                    {"r2c/f32/10460353203", "even last axis"}};
  for (const auto& [id, reason] : table) {
    WorkerContext context;
    const auto status = check_case(context, make("fft/" + id)).status;
    EXPECT_EQ(status.cause, Cause::unsupported) << id;
    EXPECT_THAT(status.reason, HasSubstr(reason)) << id;
  }
  for (const std::string id :
       {"r2c/f16/8/ostride=2", "c2c/f32/113/callback=both", "c2c/f32/254/callback=load", "r2c/f32/16418/callback=store",
        "c2c/f32/8/batch=2/planner=basic", "c2c/f32/4294967295", "c2c/f32/10460353203"}) {
    EXPECT_EQ(describe("fft/" + id).unsupported, "") << id;
  }
}

TEST(FftOptions, LayoutAndCallingShareTheProblemAndTheReferenceDoesNot) {
  const auto one = describe(
      "fft/c2c/f32/8/callback=both/idist=99/inembed=9/istride=2/odist=99/onembed=9/ostride=3/"
      "planner=xt/stream=own/work=caller");
  EXPECT_EQ(one.problem, "fft/c2c/f32/8");
  EXPECT_EQ(one.baseline, "");
  EXPECT_EQ(describe("fft/c2c/f32/8/istride=2").baseline, "fft/c2c/f32/8/istride=2/impl=fftw");
  EXPECT_NE(describe("fft/c2c/f32/8/reference=closed_form").problem, one.problem);
}

TEST(FftOptions, MemoryCountsTheGaps) {
  EXPECT_EQ(describe("fft/c2c/f32/8/batch=3/istride=2/odist=10").min_device_bytes, (48 + 30) * 8U);
  EXPECT_EQ(describe("fft/r2c/f16/8/batch=3/odist=1/ostride=3").min_device_bytes, 24 * 2 + 15 * 4U);
}

TEST(FftOptions, ScenarioSizesKeepFftwAndLargerOnesNeedNoHostMemory) {
  for (const std::string size : {"513x513x513", "134217729"}) EXPECT_GT(describe("fft/c2c/f32/" + size).host_bytes, 0U);
  EXPECT_EQ(describe("fft/c2c/f32/2048x2048x1080/inplace").host_bytes, 0U);
}

}  // namespace
}  // namespace gpuqual
