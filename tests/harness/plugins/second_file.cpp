#include "tests/harness/plugins/constant.hpp"

GPUQUAL_WORKLOAD("test.three", w) { gpuqual::test::declare_constant(w, 3); }
