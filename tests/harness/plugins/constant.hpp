#pragma once

#include "gpuqual/workload_builder.hpp"

namespace gpuqual::test {

/// Declares a CPU workload that writes one number. Its `flops` tell a test which body declared it.
inline void declare_constant(WorkloadBuilder& w, int value) {
  const auto out = w.output<int>(1);
  w.flops(value);
  w.cpu([=] { *out.data() = value; });
  w.expect(out, exact(), [=](std::size_t /*i*/) { return value; });
}

}  // namespace gpuqual::test
