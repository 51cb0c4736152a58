#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "gpu/cuda/runtime.hpp"
#include "workloads/common/kernels/batch_plan.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/common/kernels/pieces.hpp"
#include "workloads/common/kernels/workspace.hpp"
#include "workloads/ramp/kernels/row_kernels.hpp"

namespace gpuqual::ramp {
namespace {

BatchPlan plan_for(const Problem& problem, const Chunk& chunk, FftBatch::Kind kind) {
  return {{.kind = kind,
           .precision = problem.precision,
           .shape = transform_shape(problem),
           .count = problem.method == Method::rows ? chunk.rows : 1},
          BatchPlan::WorkArea::external};
}

/// The forward and inverse plans for one chunk size. They never run at the same time, so they share a work area.
struct Plans {
  Plans(const Problem& problem, std::size_t arrays_bytes)
      : precision(problem.precision),
        chunk(chunk_of(problem, arrays_bytes)),
        forward(plan_for(problem, chunk, FftBatch::Kind::r2c)),
        inverse(plan_for(problem, chunk, FftBatch::Kind::c2r)) {}

  [[nodiscard]] std::size_t work_bytes() const { return std::max(forward.work_bytes(), inverse.work_bytes()); }
  [[nodiscard]] std::size_t piece_bytes() const { return array_bytes(chunk, precision); }
  [[nodiscard]] std::size_t device_bytes() const { return piece_bytes() + work_bytes(); }

  Precision precision;
  Chunk chunk;
  BatchPlan forward;
  BatchPlan inverse;
};

/// The first attempt gives the whole budget to the chunk, because the usual lengths need no work area.
std::unique_ptr<Plans> plans_within(const Problem& problem, std::size_t left_bytes) {
  const auto min_bytes = array_bytes(chunk_of(problem, 0), problem.precision);
  return plan_within_budget<Plans>(problem, left_bytes, left_bytes, min_bytes);
}

}  // namespace

struct Filter::State {
  explicit State(Problem given)
      : problem(std::move(given)),
        workspace(problem.method == Method::rows ? problem.budget_bytes : std::numeric_limits<std::size_t>::max()),
        response(take(chunk_of(problem, 0).frequencies())),
        plans(plans_within(problem, workspace.left_bytes())),
        padded(take(plans->chunk.all_rows() * plans->chunk.length)),
        spectra(take(plans->chunk.all_rows() * 2 * plans->chunk.frequencies())) {
    void* work_area = workspace.take<std::byte>(plans->work_bytes());
    plans->forward.set_work_area(work_area);
    plans->inverse.set_work_area(work_area);
    with_element_type<float, double>(problem.precision, [&]<class Real>() { set_response<Real>(); });
  }

  void* take(std::size_t scalars) { return workspace.take<std::byte>(scalars * bytes_of(problem.precision)); }

  /// Computes the ramp's frequency response, scaled to normalise the forward and inverse transforms.
  template <class Real>
  void set_response() const {
    double scale = 1 / problem.spacing;
    for (const auto size : transform_shape(problem)) scale /= static_cast<double>(size);
    const auto stream = make_stream(cudaStreamNonBlocking);
    check(compute_response(plans->chunk, scale, static_cast<Real*>(response), stream.get()), "computing the ramp");
    check(cudaStreamSynchronize(stream.get()), "computing the ramp");
  }

  template <class Real>
  void apply(const Real* input, Real* output, cudaStream_t stream) const {
    if (PrecisionOf<Real>::value != problem.precision)
      throw UsageError("the arrays are not of the problem's precision");
    require_array(input, "input");
    require_array(output, "output");
    auto chunk = plans->chunk;
    for_each_piece(rows_of(problem), chunk.planes * chunk.rows, [&](std::uint64_t first, std::uint64_t count) {
      chunk.rows = count / chunk.planes;
      check(pad_rows(chunk, input + first * chunk.width, static_cast<Real*>(padded), stream), "padding rows");
      plans->forward.execute(padded, spectra, stream);
      check(weight_spectra(chunk, static_cast<const Real*>(response), static_cast<Real*>(spectra), stream),
            "applying the ramp");
      plans->inverse.execute(spectra, padded, stream);
      check(crop_rows(chunk, static_cast<const Real*>(padded), output + first * chunk.width, stream), "cropping rows");
    });
  }

  Problem problem;
  Workspace workspace;
  void* response;
  std::unique_ptr<Plans> plans;
  void* padded;
  void* spectra;
};

Filter::Filter(const Problem& problem) {
  const auto shape = transform_shape(problem);
  try {
    state_ = std::make_unique<State>(problem);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // Clear the error, or the caller's next kernel launch would seem to have run out of memory.
    cudaGetLastError();
    throw Error(fmt::format("for a ramp filter of {} with transforms of {}, {}", fmt::join(problem.shape, "x"),
                            fmt::join(shape, "x"), error.what()));
  }
}

Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;
Filter::~Filter() = default;

std::size_t Filter::workspace_bytes() const { return state_->workspace.used_bytes(); }

void Filter::apply(const float* input, float* output, CUstream_st* stream) { state_->apply(input, output, stream); }

void Filter::apply(const double* input, double* output, CUstream_st* stream) { state_->apply(input, output, stream); }

}  // namespace gpuqual::ramp
