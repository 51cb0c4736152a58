#include <gtest/gtest.h>

#include <cstdlib>

#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

TEST(Loading, WhatALibraryNeedsIsFoundInAToolkitOffTheLibraryPath) {
  setenv("CUDA_HOME", GPUQUAL_STAND_IN_TOOLKIT, 1);
  EXPECT_THROW(load_library_under_test("gpuqual_outer", 1), Error);
  const auto library = load_library_under_test("gpuqual_outer", 1, {"gpuqual_absent", "gpuqual_inner"});
  EXPECT_EQ(library.optional<int (*)()>("gpuqual_outer")(), 2);
}

TEST(Loading, AnOlderToolkitIsPassedOverAndNvrtcFindsItsBuiltInsByName) {
  setenv("CUDA_HOME", GPUQUAL_STAND_IN_TOOLKIT, 1);
  EXPECT_THROW(load_library_under_test("gpuqual_compiler", 12), Error);
  EXPECT_THROW(SharedLibrary("libnvrtc-builtins.so.1.0"), Error);
  load_library_under_test("gpuqual_compiler", 11);
  EXPECT_NO_THROW(SharedLibrary("libnvrtc-builtins.so.1.0"));
}

}  // namespace
}  // namespace gpuqual
