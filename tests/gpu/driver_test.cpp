#include "gpu/driver.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

using testing::HasSubstr;
using testing::Not;

GpuInfo explained(const StartFailure& failure) {
  GpuInfo info;
  explain(failure, info);
  return info;
}

TEST(StartFailure, NoGpuIsAbsentAndNoDriverIsBroken) {
  EXPECT_EQ(explained({.status = "cudaErrorInsufficientDriver"}).state, GpuState::absent);
  const auto info = explained({.status = "cudaErrorInsufficientDriver", .gpu_present = true});
  EXPECT_EQ(info.state, GpuState::broken);
  EXPECT_THAT(info.problem, HasSubstr("Install the NVIDIA driver"));
}

TEST(StartFailure, OldDriverIsNamedWithBothVersions) {
  const auto info = explained(
      {.status = "cudaErrorInsufficientDriver", .gpu_present = true, .driver_cuda = 12040, .runtime_cuda = 13000});
  EXPECT_THAT(info.problem, HasSubstr("too old: it supports CUDA 12.4 and gpuqual was built with CUDA 13.0"));
}

TEST(StartFailure, ARebootIsAdvisedOnlyIfTheDriversOwnLibraryWasLoaded) {
  for (const auto* status : {"cudaErrorSystemDriverMismatch", "cudaErrorCompatNotSupportedOnDevice"}) {
    const auto advice = [&](const std::string& driver, const std::string& library) {
      return explained({.status = status,
                        .gpu_present = true,
                        .driver_cuda = 13000,
                        .visible_devices = "0",
                        .driver = driver,
                        .driver_library = library})
          .problem;
    };
    for (const std::string library : {"/cuda/compat/libcuda.so.580.65", "/opt/lib/libcuda.so.580.65"}) {
      EXPECT_THAT(advice("550.54", library), testing::AllOf(HasSubstr(library), Not(HasSubstr("eboot"))));
    }
    EXPECT_THAT(advice("", "/usr/lib64/libcuda.so.580.65"), HasSubstr("eboot"));
  }
}

TEST(StartFailure, HiddenGpuIsBroken) {
  const auto info =
      explained({.status = "cudaErrorNoDevice", .gpu_present = true, .driver_cuda = 13000, .visible_devices = ""});
  EXPECT_EQ(info.state, GpuState::broken);
  EXPECT_THAT(info.problem, HasSubstr("CUDA_VISIBLE_DEVICES"));
}

}  // namespace
}  // namespace gpuqual
