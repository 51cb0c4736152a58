#pragma once

#include <memory>

#include "gpu/meter.hpp"

namespace gpuqual {

/// Traces every GPU allocation in the process through CUPTI, including those that libraries make internally.
class Tracer {
 public:
  /// Throws Error, with the reason, unless a test allocation is traced. CUPTI allows one subscriber at a time, so this
  /// fails under a profiler.
  Tracer();
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// CUPTI's callbacks are enabled only while the meter exists. The meter must not outlive the tracer.
  std::unique_ptr<Meter> start_meter();

  struct Subscription;

 private:
  std::unique_ptr<Subscription> subscription_;
};

}  // namespace gpuqual
