#include "workloads/windows/cases/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "gpuqual/fit_options.hpp"
#include "util/text.hpp"
#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/windows/cases/cases.hpp"
#include "workloads/windows/cases/fftw_correlator.hpp"
#include "workloads/windows/reference/correlation/verify.hpp"
#include "workloads/windows/reference/extraction/verify.hpp"

namespace gpuqual::windows {
namespace {

/// The number of pixels that `windows` consecutive grid windows cover along one axis.
std::uint64_t covered_length(std::uint64_t windows, std::int32_t window, std::int32_t step) {
  if (windows == 0) return 0;
  return (windows - 1) * static_cast<std::uint64_t>(std::min(step, window)) + static_cast<std::uint64_t>(window);
}

/// The number of pixels that the windows cover. It is exact for origins on the grid, and an upper bound for others.
std::uint64_t covered_pixels(const Request& request) {
  const auto& problem = request.problem;
  if (request.placement == Placement::random || request.placement == Placement::edges) {
    return std::min(problem.image.area(), request.elements());
  }
  const auto grid = grid_of(problem);
  const auto count = std::min(request.count, grid.area());
  const auto in_line = static_cast<std::uint64_t>(grid.columns);
  const auto height = [&](std::uint64_t lines) {
    return covered_length(lines, problem.window.rows, problem.step.rows);
  };
  const auto width = [&](std::uint64_t n) { return covered_length(n, problem.window.columns, problem.step.columns); };
  const auto lines = count / in_line;
  return height(lines) * width(in_line) + (height(lines + 1) - height(lines)) * width(count % in_line);
}

/// Counts three real transforms for each pair of windows, at the conventional 2.5 N log2 N.
double nominal_flops(const Request& request) {
  if (request.kind == Kind::extract) return 0;
  const auto area = static_cast<double>(request.problem.window.area());
  return 3 * 2.5 * static_cast<double>(request.elements()) * std::log2(area);
}

std::uint64_t data_bytes(const Request& request) {
  return request.images() * image_bytes(request.problem) + request.table_bytes() + request.output_bytes();
}

std::uint64_t verification_bytes(const Request& request) {
  const auto inputs = request.images() * HostImage::bytes_for(request.problem) + ImageCase::table_piece_bytes;
  if (request.kind == Kind::extract) return inputs + verify_windows_bytes(request.problem);
  return inputs + request.count * (sizeof(Origin) + sizeof(Vector)) +
         verify_vectors_bytes(packed(request.problem), request.count);
}

Description describe_work(const Request& request) {
  const auto& problem = request.problem;
  const bool extracts = request.kind == Kind::extract;
  const auto pixels_read = request.images() * covered_pixels(request);
  return {.traits = {{"kind", extracts ? "extract" : "correlate"},
                     {"precision", std::string(name_of(problem.precision))},
                     {"bound", extracts ? "memory" : "arithmetic"},
                     {"window", fmt::format("{}x{}", problem.window.rows, problem.window.columns)},
                     {"windows", std::to_string(request.count)}},
          .shape = {static_cast<std::uint64_t>(problem.image.rows), static_cast<std::uint64_t>(problem.image.columns)},
          .elements = request.elements(),
          .flops = nominal_flops(request),
          .moved_bytes = pixels_read * bytes_of(problem.pixel) + request.table_bytes() + request.output_bytes(),
          .host_bytes = verification_bytes(request)};
}

Description describe_cpu(const Request& request) {
  auto description = describe_work(request);
  description.on_gpu = false;
  description.host_bytes += data_bytes(request);
  if (request.placement == Placement::grid) description.host_bytes += request.count * sizeof(Origin);
  if (request.kind == Kind::correlate) description.host_bytes += FftwCorrelator::work_bytes(request.problem);
  return description;
}

std::uint64_t max_workspace_bytes(const Request& request) {
  constexpr std::uint64_t tables_bytes = std::uint64_t{1} << 20U;
  if (request.impl == Impl::fused) return tables_bytes;
  const auto window = request.problem.window;
  const auto taper_bytes = static_cast<std::uint64_t>(std::int64_t{window.rows} + window.columns) * sizeof(double);
  if (request.impl != Impl::cufft) return tables_bytes + taper_bytes;
  // cuFFT's work area may be eight times the arrays that it transforms.
  constexpr std::uint64_t with_work_area = 9;
  const auto one = request.chunk_bytes_per_window();
  const auto arrays_bytes = std::clamp<std::uint64_t>(request.problem.chunk_bytes, one, request.count * one);
  return tables_bytes + taper_bytes + with_work_area * arrays_bytes;
}

Description describe_gpu(const Request& request) {
  // The timer blocks the stream until all work is enqueued, and many more chunks would overflow the launch queue.
  constexpr std::uint64_t max_queued_steps = 32;
  auto description = describe_work(request);
  description.baseline = request.baseline;
  description.min_device_bytes = data_bytes(request);
  description.max_device_bytes = data_bytes(request) + max_workspace_bytes(request);
  description.host_driven = request.impl == Impl::loop || request.steps() > max_queued_steps;
  if (request.impl == Impl::cufft) description.libraries = {"cufft"};
  if (request.impl == Impl::fused) description.traits["memory"] = "bounded";
  FitOptions fit_options{.batch = "count", .batch_size = request.count, .budgets = {"chunk"}};
  // The baseline's id has no `chunk`, which the fused kernel does not take either.
  if (request.impl == Impl::cufft) fit_options.methods = {replace_all(request.baseline, "impl=fftw", "impl=fused")};
  set_fit_options(description, fit_options);
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto request = read_request(id);
  if (!request.on_gpu()) return make_cpu_case(request, describe_cpu(request));
#if GPUQUAL_CUDA
  return make_gpu_case(request, describe_gpu(request));
#else
  return described_only(describe_gpu(request));
#endif
}

}  // namespace gpuqual::windows
