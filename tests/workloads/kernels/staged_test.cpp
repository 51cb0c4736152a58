#include "gpuqual/staged.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "gpuqual/random.hpp"
#include "tests/workloads/kernels/device_array.hpp"

// These tests cover the parts of gpuqual/staged.hpp that no case of the fft family reaches.
namespace gpuqual::staged {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Floats = std::vector<float>;

// The number of real rows is odd, and the last slab is only partly filled.
constexpr std::size_t rows = 61;
constexpr std::size_t columns = 45;
constexpr std::size_t output_scalars = rows * (columns / 2 + 1) * 2;

Problem small_problem() { return {.kind = Kind::r2c, .shape = {rows, columns}, .budget_bytes = 16000}; }

TEST(Staged, EachArrayMayBePinnedOrNotAndNoCallAffectsTheNext) {
  Transform transform(small_problem());
  EXPECT_EQ(transform.passes(), 2);
  EXPECT_LE(transform.workspace_bytes(), small_problem().budget_bytes);
  Floats input(rows * columns);
  for (std::size_t index = 0; index < input.size(); ++index) input[index] = noise<float>(1, index);
  Floats expected(output_scalars);
  transform.execute(input.data(), expected.data());

  Floats not_a_number(input.size(), std::numeric_limits<float>::quiet_NaN());
  Floats pageable(output_scalars);
  const auto pinned = allocate_pinned_block(output_scalars * sizeof(float));
  transform.execute(not_a_number.data(), pageable.data());
  transform.execute(input.data(), pinned.get());
  EXPECT_EQ(Floats(block_as<float>(pinned), block_as<float>(pinned) + output_scalars), expected);
  std::ranges::copy(input, block_as<float>(pinned));
  transform.execute(pinned.get(), pageable.data());
  EXPECT_EQ(pageable, expected);
}

TEST(Staged, RejectsArraysThatItCannotUse) {
  Transform transform(small_problem());
  Floats host(output_scalars);
  const test::DeviceArray device(host);
  EXPECT_THAT([&] { transform.execute(device.get(), host.data()); },
              ThrowsMessage<UsageError>(HasSubstr("on the host")));
  EXPECT_THAT([&] { transform.execute(host.data(), host.data()); },
              ThrowsMessage<UsageError>(HasSubstr("not in place")));
  EXPECT_THAT([&] { transform.execute(host.data(), nullptr); }, ThrowsMessage<UsageError>(HasSubstr("null")));
}

TEST(Staged, TheLeastBudgetIsEnoughEvenForPrimes) {
  for (const std::uint64_t length : {1, 131, 4099, 8191, 8209, 65537, 1048573}) {
    for (const auto kind : {Kind::c2c, Kind::r2c, Kind::c2r}) {
      for (Problem problem : {Problem{.kind = kind, .shape = {length, 3}},
                              Problem{.kind = kind, .shape = {3, length}, .inplace = true}}) {
        problem.budget_bytes = least_budget_bytes(problem);
        EXPECT_LE(Transform(problem).workspace_bytes(), problem.budget_bytes) << length;
      }
    }
  }
}

}  // namespace
}  // namespace gpuqual::staged
