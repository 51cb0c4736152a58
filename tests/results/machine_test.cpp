#include "results/machine.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

namespace gpuqual {
namespace {

using testing::ElementsAre;
using Strings = std::vector<std::string>;

TEST(Machine, DiffersInGpuDriverAndLibrariesButNotInNode) {
  const Machine recorded{.gpu = {.state = GpuState::ready, .name = "H100", .uuid = "1", .driver = "580"},
                         .libraries = {{.name = "cufft", .version = "12", .path = "/a"}}};
  auto present = recorded;
  present.gpu.uuid = present.host.name = present.libraries[0].path = "other";
  EXPECT_EQ(version_differences(recorded, present), Strings{});
  present.gpu.driver = "590";
  present.libraries = {{.name = "cublas", .version = "13"}};
  EXPECT_EQ(version_differences(recorded, present),
            (Strings{"cublas was none and is 13", "cufft was 12 and is none", "driver was 580 and is 590"}));
}

TEST(Machine, LibraryThatABusyGpuNeverLoadedIsNoDifference) {
  const Machine present{.gpu = {.state = GpuState::ready}, .libraries = {{.name = "cufft", .version = "12"}}};
  EXPECT_EQ(version_differences({.gpu = {.state = GpuState::busy}}, present), Strings{});
}

TEST(FindLibrary, OfTwoCopiesGivesTheOneFromTheHighestRankingPlace) {
  const Library build{.name = "cublas", .version = "13", .source = LibrarySource::build};
  const Library home{.name = "cublas", .version = "12", .source = LibrarySource::cuda_home};
  const Machine both{.libraries = {build, home, build}};
  EXPECT_EQ(*find_library(both.libraries, "cublas"), home);
  EXPECT_THAT(version_differences(both, {.libraries = {home}}), ElementsAre());
}

TEST(Variables, OnlyThoseThatChangeResultsAreCompared) {
  const auto names = {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
                      "CUDA_MPS_PIPE_DIRECTORY", "CUBLAS_ROOT"};
  for (const auto* name : names) setenv(name, "1", 1);
  const auto host = describe_host();
  for (const auto* name : names) unsetenv(name);
  EXPECT_TRUE(host.environment.contains("CUDA_MPS_PIPE_DIRECTORY"));
  EXPECT_FALSE(host.environment.contains("CUBLAS_ROOT"));
  EXPECT_THAT(
      version_differences({.gpu = {.state = GpuState::busy}, .host = describe_host()}, {.host = host}),
      ElementsAre("CUBLAS_EMULATE_SINGLE_PRECISION was none and is 1",
                  "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE was none and is 1", "NVIDIA_TF32_OVERRIDE was none and is 1"));
  EXPECT_THAT(version_differences({.host = host}, {.host = describe_host()}), testing::SizeIs(3));
  EXPECT_THAT(version_differences({}, {.host = host}), ElementsAre());
  EXPECT_TRUE(result_variables({.environment = {{"CUDA_HOME", "/a"}, {"CUDA_VISIBLE_DEVICES", "1"}}}).empty());
}

}  // namespace
}  // namespace gpuqual
