#include "workloads/fft/reference/fftw.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "gpuqual/errors.hpp"
#include "util/parallel.hpp"

namespace gpuqual::fft {
namespace {

template <class Real>
struct Api;

// FFTW is one library for each precision, and they differ only in the prefix of their names.
#define GPUQUAL_FFTW_API(Real, prefix)                                        \
  template <>                                                                 \
  struct Api<Real> {                                                          \
    using Complex = prefix##_complex;                                         \
    using Plan = prefix##_plan;                                               \
    static constexpr auto init_threads = prefix##_init_threads;               \
    static constexpr auto set_threads = prefix##_plan_with_nthreads;          \
    static constexpr auto set_time_limit = prefix##_set_timelimit;            \
    static constexpr auto plan_c2c = prefix##_plan_guru64_dft;                \
    static constexpr auto plan_r2c = prefix##_plan_guru64_dft_r2c;            \
    static constexpr auto plan_c2r = prefix##_plan_guru64_dft_c2r;            \
    static constexpr auto execute = prefix##_execute;                         \
    static constexpr auto execute_c2c = prefix##_execute_dft;                 \
    static constexpr auto execute_r2c = prefix##_execute_dft_r2c;             \
    static constexpr auto execute_c2r = prefix##_execute_dft_c2r;             \
    static constexpr auto destroy = prefix##_destroy_plan;                    \
    static constexpr auto export_wisdom = prefix##_export_wisdom;             \
    static constexpr auto import_wisdom = prefix##_import_wisdom_from_string; \
    static constexpr auto forget_wisdom = prefix##_forget_wisdom;             \
  }
GPUQUAL_FFTW_API(float, fftwf);
GPUQUAL_FFTW_API(double, fftw);
GPUQUAL_FFTW_API(long double, fftwl);
#undef GPUQUAL_FFTW_API

/// Clears FFTW's wisdom, so that a plan does not depend on what ran before it.
template <class Real>
void reset_planner(const Transform& transform, double time_limit_s = FFTW_NO_TIMELIMIT) {
  static const bool has_threads = Api<Real>::init_threads() != 0;
  if (!has_threads) throw Error("starting FFTW's threads failed");
  Api<Real>::forget_wisdom();
  Api<Real>::set_threads(threads_for(transform.elements()));
  Api<Real>::set_time_limit(time_limit_s);
}

/// Returns the batch dimension and then the axes. Strides are in each array's own elements.
std::vector<fftw_iodim64> dimensions_of(const Transform& transform) {
  const auto in = transform.array(Side::input).steps;
  const auto out = transform.array(Side::output).steps;
  const std::array<std::array<std::uint64_t, 2>, max_rank> steps{
      {{in.first, out.first}, {in.middle, out.middle}, {in.last, out.last}}};
  const auto dimension = [](std::uint64_t size, const std::array<std::uint64_t, 2>& step) {
    return fftw_iodim64{.n = static_cast<std::ptrdiff_t>(size),
                        .is = static_cast<std::ptrdiff_t>(step[0]),
                        .os = static_cast<std::ptrdiff_t>(step[1])};
  };
  std::vector dimensions{dimension(transform.batch, {in.member, out.member})};
  auto axis = max_rank - transform.shape.size();
  for (const auto size : transform.shape) dimensions.push_back(dimension(size, steps.at(axis++)));
  return dimensions;
}

template <class Real>
void* plan_transform(const Transform& transform, Real* input, Real* output, unsigned flags) {
  const auto dimensions = dimensions_of(transform);
  const auto* batch = dimensions.data();
  const auto* axes = batch + 1;
  const auto rank = static_cast<int>(transform.shape.size());
  const auto complex = [](Real* array) { return reinterpret_cast<typename Api<Real>::Complex*>(array); };
  if (transform.kind == Kind::r2c) return Api<Real>::plan_r2c(rank, axes, 1, batch, input, complex(output), flags);
  if (transform.kind == Kind::c2r) return Api<Real>::plan_c2r(rank, axes, 1, batch, complex(input), output, flags);
  const int sign = transform.inverse ? FFTW_BACKWARD : FFTW_FORWARD;
  return Api<Real>::plan_c2c(rank, axes, 1, batch, complex(input), complex(output), sign, flags);
}

}  // namespace

template <class Real>
FftwPlan<Real>::FftwPlan(void* plan)
    : plan_(plan, [](void* owned) { Api<Real>::destroy(static_cast<typename Api<Real>::Plan>(owned)); }) {}

template <class Real>
std::optional<FftwPlan<Real>> FftwPlan<Real>::make(const Transform& transform, Arrays arrays, unsigned flags) {
  void* plan = plan_transform(transform, arrays.input, arrays.output, flags);
  if (plan == nullptr) return std::nullopt;
  return FftwPlan(plan);
}

template <class Real>
FftwPlan<Real> FftwPlan<Real>::estimate(const Transform& transform, Arrays arrays) {
  reset_planner<Real>(transform);
  auto plan = make(transform, arrays, FFTW_ESTIMATE);
  if (!plan) throw Error("FFTW has no plan for this transform");
  return std::move(*plan);
}

template <class Real>
std::string FftwPlan<Real>::measure(const Transform& transform, Arrays arrays, double time_limit_s) {
  reset_planner<Real>(transform, time_limit_s);
  make(transform, arrays, FFTW_MEASURE);
  std::string wisdom;
  Api<Real>::export_wisdom([](char c, void* text) { static_cast<std::string*>(text)->push_back(c); }, &wisdom);
  return wisdom;
}

template <class Real>
std::optional<FftwPlan<Real>> FftwPlan<Real>::recall(const Transform& transform, Arrays arrays,
                                                     const std::string& wisdom) {
  reset_planner<Real>(transform);
  if (Api<Real>::import_wisdom(wisdom.c_str()) == 0) return std::nullopt;
  return make(transform, arrays, FFTW_MEASURE | FFTW_WISDOM_ONLY);
}

template <class Real>
void FftwPlan<Real>::execute() const {
  Api<Real>::execute(static_cast<typename Api<Real>::Plan>(plan_.get()));
}

template <class Real>
void FftwPlan<Real>::execute_in(Kind kind, Real* array) const {
  auto* plan = static_cast<typename Api<Real>::Plan>(plan_.get());
  auto* complex = reinterpret_cast<typename Api<Real>::Complex*>(array);
  if (kind == Kind::c2c) Api<Real>::execute_c2c(plan, complex, complex);
  if (kind == Kind::r2c) Api<Real>::execute_r2c(plan, array, complex);
  if (kind == Kind::c2r) Api<Real>::execute_c2r(plan, complex, array);
}

template class FftwPlan<float>;
template class FftwPlan<double>;
template class FftwPlan<long double>;

std::uint64_t fftw_work_bytes(const Transform& transform, std::uint64_t scalar_bytes) {
  // Each axis may have a table of twiddle factors and a buffer of its own length. A prime factor becomes a convolution
  // of about twice its length, with tables that are shared and a buffer for every thread that runs one.
  constexpr std::uint64_t planner_bytes = std::uint64_t{16} << 20U;
  const auto lengths = std::accumulate(transform.shape.begin(), transform.shape.end(), std::uint64_t{0});
  const auto prime = transform.largest_prime_factor();
  const auto threads = static_cast<std::uint64_t>(threads_for(transform.elements()));
  const auto at_once = std::min(threads, transform.elements() / prime);
  return planner_bytes + 2 * scalar_bytes * (2 * lengths + (6 + 3 * at_once) * prime);
}

}  // namespace gpuqual::fft
