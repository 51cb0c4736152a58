#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// A threaded FFTW plan that is bound to its arrays. `Real` is `float`, `double` or `long double`, and takes the place
/// of the transform's own precision. FFTW's planner is global, so only one thread may plan at a time.
template <class Real>
class FftwPlan {
 public:
  struct Arrays {
    Real* input;
    Real* output;
  };

  /// Chooses an algorithm without running any, and leaves the arrays alone.
  static FftwPlan estimate(const Transform& transform, Arrays arrays);
  /// Times algorithms on the arrays, which it overwrites, and returns FFTW's "wisdom" about this transform alone.
  static std::string measure(const Transform& transform, Arrays arrays, double time_limit_s);
  /// Returns the plan that `measure` chose, or nothing if it ran out of time or `wisdom` is for another transform.
  static std::optional<FftwPlan> recall(const Transform& transform, Arrays arrays, const std::string& wisdom);

  void execute() const;
  /// Runs an in-place plan on another array, which must have the same alignment. `kind` must be the plan's.
  void execute_in(Kind kind, Real* array) const;

 private:
  /// Returns nothing if FFTW has no plan for these flags.
  static std::optional<FftwPlan> make(const Transform& transform, Arrays arrays, unsigned flags);
  explicit FftwPlan(void* plan);

  std::unique_ptr<void, void (*)(void*)> plan_;
};

/// Returns an upper bound on the memory that FFTW allocates for itself.
std::uint64_t fftw_work_bytes(const Transform& transform, std::uint64_t scalar_bytes);

}  // namespace gpuqual::fft
