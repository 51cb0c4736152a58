#pragma once

#include <memory>

#include "gpu/meter.hpp"

namespace gpuqual {

/// Hears of every device allocation in the process through CUPTI, including those that libraries make for themselves.
class Tracer {
 public:
  /// Throws Error, with the reason, unless a trial allocation is traced. CUPTI serves one client at a time, so this
  /// fails under a profiler.
  Tracer();
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// Callbacks are on only while the meter lives, which must not be longer than the tracer does.
  std::unique_ptr<Meter> start_meter();

  struct Subscription;

 private:
  std::unique_ptr<Subscription> subscription_;
};

}  // namespace gpuqual
