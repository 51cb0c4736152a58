#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "tests/runner/expect.hpp"
#include "tests/support/gpu_main.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

// These tests compare the need that `fit` states with full checks in new processes, on a real GPU.
namespace gpuqual::test {
namespace {

class StatedNeed : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(tests_use_gpu()) << "this test needs --on-gpu"; }

  Ended check_with(const std::string& id, std::uint64_t bytes) {
    return box.shell(fmt::format("CUDA_CACHE_PATH=cache \"$BUILT\"/gpuqual-check {} --memory {}", id, bytes));
  }

  /// Checks the stated need of a case and returns it, or 0 if the case is too large for this GPU.
  std::uint64_t try_need_of(const std::string& id) {
    const auto asked = box.shell("\"$BUILT\"/gpuqual fit --no-alternatives --format json --kernel-cache cache " + id);
    const auto answer = nlohmann::json::parse(asked.out);
    const std::uint64_t need_bytes = answer["need_bytes"];
    if (asked.status == 1 && answer["line"].get<std::string>().starts_with("DOES NOT FIT")) return 0;
    EXPECT_TRUE(exits(asked, 0, "confirmed"));
    EXPECT_TRUE(exits(check_with(id, need_bytes), 0));
    const auto less_bytes = need_bytes - std::max(need_bytes / 20, 32 * mebibyte);
    EXPECT_TRUE(exits(check_with(id, less_bytes), 77, "--memory leaves"));
    std::cout << fmt::format("{}: needs {} MiB, of which {} is not traced\n", id, need_bytes / mebibyte,
                             answer["other_bytes"].get<std::uint64_t>() / mebibyte)
              << std::flush;
    return need_bytes;
  }

  Sandbox box;
};

TEST_F(StatedNeed, IsEnoughAndALittleLessIsNot) {
  const auto listed = box.shell("gpuqual list --suite " + shell_quote(GPUQUAL_FIT_CASES));
  ASSERT_TRUE(exits(listed, 0));
  int tried = 0;
  int large = 0;
  for (const auto& id : split(trim(listed.out), '\n')) {
    SCOPED_TRACE(id);
    const auto need_bytes = try_need_of(id);
    tried += need_bytes > 0 ? 1 : 0;
    large += need_bytes > gibibyte ? 1 : 0;
  }
  EXPECT_GE(tried, 50);
  EXPECT_GE(large, 20);
}

}  // namespace
}  // namespace gpuqual::test
