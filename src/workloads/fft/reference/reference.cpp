#include "workloads/fft/reference/reference.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <type_traits>

#include "harness/error_norms.hpp"
#include "util/host.hpp"
#include "util/host_block.hpp"
#include "workloads/fft/reference/diagnosis.hpp"
#include "workloads/fft/reference/fftw.hpp"
#include "workloads/fft/reference/input.hpp"
#include "workloads/fft/reference/tolerances.hpp"

namespace gpuqual::fft {
namespace {

bool uses_long_double(const Transform& transform) {
  return transform.precision == Precision::f64 && transform.elements() <= max_long_double_elements;
}

/// Returns the transform that the reference computes for all variants of a problem: in place, to halve the memory.
Transform shared_form(const Transform& tested) {
  auto transform = tested.plain();
  transform.inplace = true;
  return transform;
}

/// Keeps the results for the latest problem, since the next case may solve it with another layout or library.
class ReferenceCache {
 public:
  /// Returns null if the result is not cached.
  std::shared_ptr<Block> find(const Transform& problem, Seed seed) {
    if (problem != problem_) results_.clear();
    problem_ = problem;
    const auto found = results_.find(seed);
    return found == results_.end() ? nullptr : found->second;
  }

  /// Caches a result only if the host has plenty of free memory, because no case's `host_bytes` includes the cache.
  void keep(Seed seed, std::shared_ptr<Block> result, std::uint64_t bytes) {
    constexpr std::size_t most_results = 2;
    constexpr std::uint64_t small_bytes = std::uint64_t{1} << 20U;
    constexpr std::uint64_t spare = 16;
    if (results_.size() < most_results && (bytes < small_bytes || bytes < free_host_bytes() / spare)) {
      results_[seed] = std::move(result);
    }
  }

 private:
  Transform problem_;
  std::map<Seed, std::shared_ptr<Block>> results_;
};

ReferenceCache& reference_cache() {
  static ReferenceCache cache;
  return cache;
}

template <class Real, class Exact>
class FftwReference final : public Reference {
 public:
  explicit FftwReference(const Transform& tested) : tested_(tested), own_(shared_form(tested)) {}

  Verification verify(const Buffer& output, Seed seed) override {
    const auto result = result_for(seed);
    const auto* values = block_as<Exact>(*result);
    const auto error = measure_error<Real>(output, tested_.output(), values, own_.output());
    const auto tolerances = error_tolerances(own_, std::numeric_limits<Exact>::digits > own_.digits());
    const auto* name = std::is_same_v<Exact, double> ? "FFTW in double" : "FFTW in long double";
    return check_tolerances(tolerances, error, tested_, name, [&] {
      const FailedExecution miss{.transform = tested_, .seed = seed, .error = error, .tolerances = tolerances};
      return diagnose<Real>(miss, output, values, own_.output());
    });
  }

 private:
  std::shared_ptr<Block> result_for(Seed seed) {
    auto& cache = reference_cache();
    if (auto kept = cache.find(own_, seed)) return kept;
    const auto bytes = own_.input().padded_scalars() * sizeof(Exact);
    auto result = std::make_shared<Block>(allocate_host_block(bytes));
    auto* values = block_as<Exact>(*result);
    if (!plan_) plan_ = FftwPlan<Exact>::estimate(own_, {.input = values, .output = values});
    Input(own_, seed).fill<Real>(values);
    plan_->execute_in(own_.kind, values);
    cache.keep(seed, result, bytes);
    return result;
  }

  Transform tested_;
  Transform own_;
  std::optional<FftwPlan<Exact>> plan_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Transform& transform) {
  if (transform.precision != Precision::f64) return std::make_unique<FftwReference<float, double>>(transform);
  if (uses_long_double(transform)) return std::make_unique<FftwReference<double, long double>>(transform);
  return std::make_unique<FftwReference<double, double>>(transform);
}

std::uint64_t reference_bytes(const Transform& transform) {
  const std::uint64_t scalar_bytes = uses_long_double(transform) ? sizeof(long double) : sizeof(double);
  // Padding at most doubles a chunk.
  const auto staging_bytes = std::min(transform.output().padded_scalars() * sizeof(double), 2 * comparison_chunk_bytes);
  return shared_form(transform).input().padded_scalars() * scalar_bytes + fftw_work_bytes(transform, scalar_bytes) +
         staging_bytes;
}

}  // namespace gpuqual::fft
