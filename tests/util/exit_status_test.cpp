#include "util/exit_status.hpp"

#include <gmock/gmock.h>

#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

TEST(ExitStatus, BadUsageIsTwoAndAnyOtherExceptionOne) {
  EXPECT_EQ(guarded_main("test", [] { return exit_no_verdict; }), 3);
  EXPECT_EQ(guarded_main("test", []() -> int { throw UsageError("expected"); }), 2);
  EXPECT_EQ(guarded_main("test", []() -> int { throw Error("expected"); }), 1);
}

}  // namespace
}  // namespace gpuqual
