#include "tests/harness/plugins/constant.hpp"

GPUQUAL_WORKLOAD("test.one", w) { gpuqual::test::declare_constant(w, 1); }
GPUQUAL_WORKLOAD("test.two", w) { gpuqual::test::declare_constant(w, 2); }
