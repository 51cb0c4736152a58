#include "toolkit/cuda_releases.hpp"

#include <gtest/gtest.h>

namespace gpuqual {
namespace {

TEST(CudaReleases, EachLibraryHasItsOwnNumbering) {
  EXPECT_EQ(cuda_release_of("cufft", "11.0.0.21"), "12.0");
  EXPECT_EQ(cuda_release_of("cufft", "11.0.12.1"), "12.3");
  EXPECT_EQ(cuda_release_of("cufft", "12.0.0.61"), "13.0");
  EXPECT_EQ(cuda_release_of("cublas", "12.1.3.1"), "12.1");
  EXPECT_EQ(cuda_release_of("cublas", "13.1.0.3"), "13.0");
  EXPECT_EQ(cuda_release_of("cublas", "13.11.0"), "13.5");
  EXPECT_EQ(cuda_release_of("cusolver", "12.2.0.11"), "13.2");
  EXPECT_EQ(cuda_release_of("cusolver", "12.2.2.18"), "13.3");
}

TEST(CudaReleases, AnUnlistedVersionIsNotGuessed) {
  for (const auto* version : {"", "12", "unknown", "10.9.0.58", "12.6.0.1", "99.0.0"})
    EXPECT_EQ(cuda_release_of("cufft", version), "") << version;
  EXPECT_EQ(cuda_release_of("fftw3", "12.0.0"), "");
}

}  // namespace
}  // namespace gpuqual
