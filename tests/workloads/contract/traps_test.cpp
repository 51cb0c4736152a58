#include "workloads/contract/cases/traps.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

// While $NO_TRAPS is set, this behaves as the C library's does on a CPU that cannot trap.
extern "C" int feenableexcept(int excepts) noexcept {
  if (std::getenv("NO_TRAPS") != nullptr) return -1;
  return reinterpret_cast<int (*)(int)>(dlsym(RTLD_NEXT, "feenableexcept"))(excepts);
}

namespace gpuqual::contract {
namespace {

TEST(Traps, AreUnsupportedWhereTheyCannotBeEnabled) {
  setenv("NO_TRAPS", "1", 1);
  EXPECT_FALSE(Traps::are_supported());
  unsetenv("NO_TRAPS");
}

TEST(Traps, KillTheProcessWhereTheyAreSupported) {
  if (!Traps::are_supported()) GTEST_SKIP() << "this CPU cannot trap";
  EXPECT_EQ(fegetexcept(), 0);
  const auto divide_by_zero = [] {
    const Traps traps(true);
    volatile double number = 0;
    number = 1 / number;
  };
  EXPECT_EXIT(divide_by_zero(), testing::KilledBySignal(SIGFPE), "");
}

}  // namespace
}  // namespace gpuqual::contract
