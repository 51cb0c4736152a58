// A plugin with a wrong function that has the same name as one of OpenBLAS's, which the workers link.
#include "gpuqual/workload_builder.hpp"

extern "C" [[gnu::noinline]] void cblas_scopy(int /*n*/, const float* /*x*/, int /*x_step*/, float* y, int /*y_step*/) {
  *y = 2;
}

GPUQUAL_WORKLOAD("test.own", w) {
  const auto in = w.input<float>(1);
  const auto out = w.output<float>(1);
  w.cpu([=] { cblas_scopy(1, in.data(), 1, out.data(), 1); });
  w.expect(out, gpuqual::exact(), [=](std::size_t i) { return in.at(i); });
}

GPUQUAL_WORKLOAD("test.huge", w) {
  const auto out = w.output<float>(std::size_t{1} << 44U);
  w.cpu([] {});
  w.expect(out, gpuqual::exact(), [](std::size_t /*i*/) { return 0; });
}
