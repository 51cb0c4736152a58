#include "workloads/windows/cases/request.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "workloads/common/cases/family_helpers.hpp"

namespace gpuqual::windows {
namespace {

// The defaults are defined here, so that an id keeps its meaning if the library's defaults change.
constexpr std::uint64_t default_window = 64;
constexpr std::uint64_t default_step = 32;
constexpr double default_share = 0.5;
constexpr Flow default_flow{.dx = 2.3, .dy = -1.6};
constexpr std::uint64_t default_chunk_bytes = std::uint64_t{80} << 20U;

Size to_size(const CaseId& id, const std::vector<std::uint64_t>& sides, std::string_view what) {
  if (sides.size() != 2) id.refuse(fmt::format("the {} needs two sizes, rows first, as in 2353x1430", what));
  if (std::ranges::max(sides) > max_side) {
    id.refuse(
        fmt::format("each side of the {} must be from 1 to {}, and it is {}", what, max_side, fmt::join(sides, "x")));
  }
  return {.rows = static_cast<std::int32_t>(sides[0]), .columns = static_cast<std::int32_t>(sides[1])};
}

Pixel read_pixel(CaseId& id, Precision precision) {
  if (precision == Precision::f32) {
    return std::array{Pixel::f32, Pixel::u8, Pixel::u16, Pixel::f64}.at(
        id.choice("pixel", {"f32", "u8", "u16", "f64"}));
  }
  return std::array{Pixel::f64, Pixel::u8, Pixel::u16, Pixel::f32}.at(id.choice("pixel", {"f64", "u8", "u16", "f32"}));
}

Problem read_problem(CaseId& id) {
  Problem problem{.precision = id.precision({Precision::f32, Precision::f64})};
  problem.image = to_size(id, id.shape(2), "image");
  problem.window = to_size(id, id.sizes("window", {default_window, default_window}), "window");
  problem.step = to_size(id, id.sizes("step", {default_step, default_step}), "step");
  problem.pixel = read_pixel(id, problem.precision);
  problem.pitch_bytes = pitch_of(problem) + id.count("pad", 0) * bytes_of(problem.pixel);
  id.exclude_from_seed("pad");
  problem.outside = static_cast<Outside>(id.choice("outside", {"zero", "nearest"}));
  problem.remove_mean = id.flag("demean");
  problem.taper = static_cast<Taper>(id.choice("taper", {"none", "hann", "hamming", "tukey"}));
  if (problem.taper == Taper::tukey) problem.tukey_share = id.decimal("share", default_share);
  id.reserve("share", "taper=tukey");
  return problem;
}

void read_windows(CaseId& id, Request& request) {
  const auto in_grid = grid_of(request.problem).area();
  request.placement = static_cast<Placement>(id.choice("origins", {"grid", "table", "random", "edges"}));
  request.count = id.count("count", in_grid);
  if (request.placement == Placement::grid && request.count > in_grid) {
    id.refuse(fmt::format("count is {}, but the grid has only {} windows. Use origins=table to repeat them.",
                          request.count, in_grid));
  }
  if (request.count > CaseId::max_count / request.problem.window.area()) {
    id.refuse(fmt::format("its {} windows have more than 2^48 pixels in all", request.count));
  }
  request.problem.usual_count = request.count;
}

Flow read_flow(CaseId& id) {
  Flow flow{.scene = static_cast<Scene>(id.choice("scene", {"particles", "patches", "noise", "repeating"}))};
  if (flow.scene == Scene::noise) {
    for (const char* key : {"dx", "dy"}) id.reserve(key, "scenes that move, and not for scene=noise");
    return flow;
  }
  flow.dx = id.decimal("dx", default_flow.dx);
  flow.dy = id.decimal("dy", default_flow.dy);
  if (std::max(std::abs(flow.dx), std::abs(flow.dy)) > max_side) {
    id.refuse(fmt::format("dx and dy must be within {} pixels, the side of the largest image", max_side));
  }
  return flow;
}

void read_extraction(CaseId& id, Request& request) {
  for (const char* key : {"scene", "dx", "dy", "chunk"}) id.reserve(key, "windows/correlate");
  request.impl = std::array{Impl::tuned, Impl::loop, Impl::cpu}.at(id.choice("impl", {"tuned", "loop", "cpu"}));
  request.baseline = id.with_impl("cpu");
}

void read_correlation(CaseId& id, Request& request) {
  request.flow = read_flow(id);
  request.impl = std::array{Impl::cufft, Impl::fused, Impl::fftw}.at(id.choice("impl", {"cufft", "fused", "fftw"}));
  // The baseline's id is built before `chunk` is read, because the baseline does not accept that option.
  request.baseline = id.with_impl("fftw");
  if (request.impl == Impl::fused) request.problem.method = Method::fused;
  if (request.impl == Impl::cufft) {
    request.problem.method = Method::cufft;
    request.problem.chunk_bytes = id.count("chunk", default_chunk_bytes);
    id.exclude_from_seed("chunk");
  }
  id.reserve("chunk", "impl=cufft");
  require_valid(id, request.problem);
}

/// Rejects a case that would take minutes. A launch takes a few microseconds, a chunk needs several launches, and
/// timing repeats the work at least eight times.
void require_few_steps(const CaseId& id, const Request& request) {
  constexpr std::uint64_t max_launches = 1'000'000;
  constexpr std::uint64_t max_chunks = 100'000;
  if (request.impl == Impl::loop && request.steps() > max_launches) {
    id.refuse(
        fmt::format("loop launches a kernel for each of the {} windows, which would take minutes. Give it "
                    "count={} or fewer.",
                    request.count, max_launches));
  }
  if (request.impl == Impl::cufft && request.steps() > max_chunks &&
      request.problem.chunk_bytes < default_chunk_bytes) {
    id.refuse(
        fmt::format("it needs up to {} chunks, which would take minutes. Give it a larger chunk.", request.steps()));
  }
}

}  // namespace

std::uint64_t Request::chunk_bytes_per_window() const {
  const Size padded{.rows = problem.window.rows, .columns = problem.window.columns + 2};
  return 3 * padded.area() * bytes_of(problem.precision);
}

std::uint64_t Request::steps() const {
  if (impl != Impl::cufft) return impl == Impl::loop ? count : 1;
  const auto in_chunk = std::max<std::uint64_t>(1, problem.chunk_bytes / chunk_bytes_per_window());
  return (count + in_chunk - 1) / in_chunk;
}

Request read_request(CaseId& id) {
  Request request{.kind = static_cast<Kind>(id.word("kind", {"extract", "correlate"}))};
  request.problem = read_problem(id);
  require_valid(id, request.problem);
  read_windows(id, request);
  request.kind == Kind::extract ? read_extraction(id, request) : read_correlation(id, request);
  require_few_steps(id, request);
  return request;
}

}  // namespace gpuqual::windows
