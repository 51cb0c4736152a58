#include "gpu/cuda/array_size.hpp"

#include <gtest/gtest.h>

namespace gpuqual {
namespace {

CUDA_ARRAY3D_DESCRIPTOR floats(std::size_t width, std::size_t height, std::size_t depth, unsigned flags = 0) {
  return {
      .Width = width, .Height = height, .Depth = depth, .Format = CU_AD_FORMAT_FLOAT, .NumChannels = 1, .Flags = flags};
}

TEST(ArraySize, UnusedDimensionsCountAsOne) {
  EXPECT_EQ(array_bytes(floats(10, 0, 0)), 40U);
  EXPECT_EQ(array_bytes(floats(16384, 8192, 0)), 512U << 20U);
  EXPECT_EQ(array_bytes(floats(2048, 2048, 2048)), std::uint64_t{32} << 30U);
}

TEST(ArraySize, FollowsTheFormatAndTheChannels) {
  auto array = floats(8, 8, 0);
  array.NumChannels = 4;
  array.Format = CU_AD_FORMAT_HALF;
  EXPECT_EQ(array_bytes(array), 512U);
  array.Format = CU_AD_FORMAT_BC1_UNORM;
  EXPECT_EQ(array_bytes(array), 32U);
}

TEST(ArraySize, MipmapLevelsHalveEachDimensionButNotTheLayers) {
  EXPECT_EQ(array_bytes(floats(4, 4, 4), 2), 4U * (64 + 8));
  EXPECT_EQ(array_bytes(floats(4, 4, 4, CUDA_ARRAY3D_LAYERED), 2), 4U * (64 + 16));
  EXPECT_EQ(array_bytes(floats(4, 2, 0), 1000), 4U * (8 + 2 + 1));
}

TEST(ArraySize, SparseArrayHasNoMemoryOfItsOwn) { EXPECT_EQ(array_bytes(floats(64, 64, 0, CUDA_ARRAY3D_SPARSE)), 0U); }

}  // namespace
}  // namespace gpuqual
