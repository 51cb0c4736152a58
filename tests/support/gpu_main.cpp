#include "tests/support/gpu_main.hpp"

#include <gmock/gmock.h>

#include <iostream>
#include <string_view>

#include "util/exit_status.hpp"
#include "util/host.hpp"

namespace {

bool& on_gpu() {
  static bool value = false;
  return value;
}

}  // namespace

bool gpuqual::tests_use_gpu() { return on_gpu(); }

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  on_gpu() = argc > 1 && std::string_view(argv[1]) == "--on-gpu";
  if (on_gpu() && !gpuqual::nvidia_gpu_present()) {
    std::cerr << "no NVIDIA GPU is present\n";
    return gpuqual::exit_all_skipped;
  }
  return RUN_ALL_TESTS();
}
