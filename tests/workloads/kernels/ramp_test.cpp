#include "gpuqual/ramp.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/memory_limiter.hpp"
#include "tests/workloads/kernels/device_array.hpp"
#include "util/quantity.hpp"

// These tests cover the guarantees of gpuqual/ramp.hpp that no case of the ramp family exercises.
namespace gpuqual::ramp {
namespace {

using test::DeviceArray;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Floats = std::vector<float>;

Floats noise_of(std::size_t count) {
  Floats values(count);
  for (std::size_t index = 0; index < count; ++index) values[index] = noise<float>(1, index);
  return values;
}

TEST(Ramp, OneMoreRowRunsPaddedOutOfMemoryWithoutLeakingAndRowsStillWorks) {
  constexpr std::uint64_t width = 4096;
  const auto gpu = open_gpu();
  ASSERT_NE(gpu.device, nullptr) << gpu.info.problem;
  const DeviceArray input(noise_of(2049 * width));
  const DeviceArray output(Floats(2049 * width));
  const auto filtered = [&](std::uint64_t rows, Method method) {
    check(cudaMemset(output.get(), 0xff, rows * width * sizeof(float)), "poisoning");
    Filter filter({.shape = {rows, width}, .method = method});
    filter.apply(input.get(), output.get(), nullptr);
    auto values = output.read();
    values.resize(2048 * width);
    return values;
  };
  MemoryLimiter limiter(*gpu.device);
  limiter.leave_free(192 * mebibyte);
  const auto before = filtered(2048, Method::padded);

  const auto meter = gpu.device->start_meter();
  meter->count(true);
  const auto exhaust = [&] {
    EXPECT_THAT(
        [&] { filtered(2049, Method::padded); },
        ThrowsMessage<Error>(AllOf(HasSubstr("2049x4096 with transforms of 4096x8192"), HasSubstr("out of memory"))));
    return gpu.device->free_bytes();
  };
  // The first attempt may leave the kernels of its plans loaded.
  const auto free_bytes = exhaust();
  const auto level_bytes = meter->level_bytes();
  for (int time = 0; time < 5; ++time) EXPECT_EQ(exhaust(), free_bytes);
  EXPECT_EQ(meter->level_bytes(), level_bytes);
  EXPECT_LT(level_bytes, static_cast<std::int64_t>(mebibyte));
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);

  EXPECT_TRUE(filtered(2048, Method::padded) == before);
  for (const std::uint64_t rows : {2048, 2049}) {
    EXPECT_TRUE(std::ranges::equal(filtered(rows, Method::rows), before,
                                   [](float a, float b) { return std::abs(a - b) < 1e-5F; }));
  }
}

TEST(Ramp, FiltersInPlaceAndIsUnaffectedByThePreviousCall) {
  constexpr std::size_t elements = 29UL * 45;
  for (const auto method : {Method::rows, Method::padded}) {
    Filter filter({.shape = {29, 45}, .method = method, .budget_bytes = 8000});
    const DeviceArray nans(Floats(elements, std::numeric_limits<float>::quiet_NaN()));
    const DeviceArray data(noise_of(elements));
    const DeviceArray separate_output{Floats(elements)};
    filter.apply(data.get(), separate_output.get(), nullptr);
    filter.apply(nans.get(), nans.get(), nullptr);
    filter.apply(data.get(), data.get(), nullptr);
    EXPECT_EQ(data.read(), separate_output.read());
  }
}

TEST(Ramp, StaysWithinItsBudgetAndRejectsInvalidArrays) {
  Filter filter({.shape = {1000, 1000}, .budget_bytes = mebibyte});
  EXPECT_LE(filter.workspace_bytes(), mebibyte);
  const DeviceArray doubles{std::vector<double>(1)};
  EXPECT_THAT([&] { filter.apply(doubles.get(), doubles.get(), nullptr); },
              ThrowsMessage<UsageError>(HasSubstr("precision")));
  EXPECT_THAT([&] { filter.apply(static_cast<float*>(nullptr), nullptr, nullptr); },
              ThrowsMessage<UsageError>(HasSubstr("null")));
}

}  // namespace
}  // namespace gpuqual::ramp
