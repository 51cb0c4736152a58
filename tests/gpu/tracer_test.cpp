#include <gtest/gtest.h>

#include "gpu/device.hpp"
#include "gpuqual/cuda.hpp"
#include "tests/support/gpu_main.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

constexpr cudaChannelFormatDesc one_float{.x = 32, .y = 0, .z = 0, .w = 0, .f = cudaChannelFormatKindFloat};

class Traced : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(tests_use_gpu()) << "these tests need --on-gpu";
    gpu = open_gpu();
    ASSERT_NE(gpu.device, nullptr) << gpu.info.problem;
    ASSERT_EQ(gpu.device->memory_tracing(), "on");
    meter = gpu.device->start_meter();
    meter->count(true);
  }

  void expect_all_freed_after_a_peak_of(std::uint64_t bytes) const {
    EXPECT_EQ(meter->take_peak_bytes(), static_cast<std::int64_t>(bytes));
    EXPECT_EQ(meter->level_bytes(), 0);
  }

  Gpu gpu;
  std::unique_ptr<Meter> meter;
};

TEST_F(Traced, CudaArrayCounts) {
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &one_float, 1024, 1024), "allocating an array");
  check(cudaFreeArray(array), "freeing the array");
  expect_all_freed_after_a_peak_of(4 * mebibyte);
}

TEST_F(Traced, MipmappedArrayCountsWithAllItsLevels) {
  cudaMipmappedArray_t array = nullptr;
  check(cudaMallocMipmappedArray(&array, &one_float, {.width = 1024, .height = 1024, .depth = 0}, 2),
        "allocating an array");
  check(cudaFreeMipmappedArray(array), "freeing the array");
  expect_all_freed_after_a_peak_of(5 * mebibyte);
}

TEST_F(Traced, AllocationNodeOfAGraphCounts) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), "creating a graph");
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = 6 * mebibyte;
  cudaGraphNode_t allocating = nullptr;
  cudaGraphNode_t freeing = nullptr;
  check(cudaGraphAddMemAllocNode(&allocating, graph, nullptr, 0, &memory), "adding an allocation node");
  check(cudaGraphAddMemFreeNode(&freeing, graph, &allocating, 1, memory.dptr), "adding a free node");
  check(cudaGraphDestroy(graph), "destroying the graph");
  expect_all_freed_after_a_peak_of(6 * mebibyte);
}

}  // namespace
}  // namespace gpuqual
