#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "gpu/cuda/owned.hpp"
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
          BatchPlan::WorkArea::lent};
}

/// They take turns, so they share one work area.
struct Plans {
  Plans(const Problem& problem, std::size_t arrays_bytes)
      : chunk(chunk_of(problem, arrays_bytes)),
        forward(plan_for(problem, chunk, FftBatch::Kind::r2c)),
        inverse(plan_for(problem, chunk, FftBatch::Kind::c2r)) {}

  [[nodiscard]] std::size_t work_bytes() const { return std::max(forward.work_bytes(), inverse.work_bytes()); }

  Chunk chunk;
  BatchPlan forward;
  BatchPlan inverse;
};

/// Only a plan can tell the size of its work area. The usual lengths need none.
std::unique_ptr<Plans> plans_within(const Problem& problem, std::size_t left_bytes) {
  for (auto arrays_bytes = left_bytes;;) {
    auto plans = std::make_unique<Plans>(problem, arrays_bytes);
    arrays_bytes = array_bytes(plans->chunk, problem.precision);
    if (arrays_bytes + plans->work_bytes() <= left_bytes || plans->chunk.rows == 1) return plans;
    arrays_bytes /= 2;
  }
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
    plans->forward.lend(work_area);
    plans->inverse.lend(work_area);
    problem.precision == Precision::f32 ? set_response<float>() : set_response<double>();
  }

  void* take(std::size_t scalars) { return workspace.take<std::byte>(scalars * bytes_of(problem.precision)); }

  /// It also undoes the factor by which the two transforms scale a row.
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
    if (sizeof(Real) != bytes_of(problem.precision)) throw UsageError("the arrays are not of the problem's precision");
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
    // Or the caller's next kernel launch would seem to have run out of memory.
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
