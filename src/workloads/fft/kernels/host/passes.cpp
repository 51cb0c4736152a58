#include "workloads/fft/kernels/host/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/common/kernels/pieces.hpp"

namespace gpuqual::staged {
namespace {

using Sizes = std::span<const std::uint64_t>;

std::uint64_t product(Sizes sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies());
}

std::vector<std::uint64_t> complex_shape(const Problem& problem) {
  auto shape = problem.shape;
  if (problem.kind != Kind::c2c) shape.back() = shape.back() / 2 + 1;
  return shape;
}

/// Makes the pass over the contiguous axes from `first` on. Only this pass converts between real and complex.
Pass along_last_axes(const Problem& problem, std::size_t first) {
  const auto own = Sizes(problem.shape).subspan(first);
  const auto spectrum = complex_shape(problem);
  const auto complex_bytes = product(Sizes(spectrum).subspan(first)) * 2 * bytes_of(problem.precision);
  const auto real_bytes = problem.inplace ? complex_bytes : product(own) * bytes_of(problem.precision);
  return {.kind = problem.kind,
          .shape = {own.begin(), own.end()},
          .columns = problem.batch * product(Sizes(problem.shape).first(first)),
          .source_item_bytes = problem.kind == Kind::r2c ? real_bytes : complex_bytes,
          .target_item_bytes = problem.kind == Kind::c2r ? real_bytes : complex_bytes,
          .reads_input = true,
          .writes_output = true};
}

/// Makes the pass over one earlier axis. It works in place in the complex array: the input for c2r, or else the output.
Pass along_axis(const Problem& problem, std::size_t axis) {
  const auto spectrum = complex_shape(problem);
  const bool in_input = problem.kind == Kind::c2r;
  return {.shape = {spectrum[axis]},
          .matrices = problem.batch * product(Sizes(spectrum).first(axis)),
          .rows = spectrum[axis],
          .columns = product(Sizes(spectrum).subspan(axis + 1)),
          .source_item_bytes = 2 * bytes_of(problem.precision),
          .target_item_bytes = 2 * bytes_of(problem.precision),
          .reads_input = in_input,
          .writes_output = !in_input};
}

void cut_into_slabs(Pass& pass, std::size_t slab_bytes) {
  // Large slabs are slow because nothing overlaps the first upload or the last download. Narrow strips copy slowly.
  constexpr std::size_t usual_slab_bytes = std::size_t{32} << 20U;
  constexpr std::size_t wide_strip_bytes = 4096;
  const auto column_bytes = pass.slab_bytes();
  const auto wanted = std::max(usual_slab_bytes / column_bytes, wide_strip_bytes / pass.source_item_bytes);
  pass.slab_columns = even_piece(pass.columns, std::min(wanted, slab_bytes / column_bytes));
}

}  // namespace

std::size_t Pass::target_offset_bytes() const {
  constexpr std::size_t alignment = 256;
  if (source_item_bytes == target_item_bytes) return 0;
  return (rows * slab_columns * source_item_bytes + alignment - 1) / alignment * alignment;
}

std::size_t Pass::slab_bytes() const { return target_offset_bytes() + rows * slab_columns * target_item_bytes; }

std::size_t least_slab_bytes(const Problem& problem) {
  const auto last = problem.shape.size() - 1;
  auto bytes = along_last_axes(problem, last).slab_bytes();
  for (std::size_t axis = 0; axis < last; ++axis) bytes = std::max(bytes, along_axis(problem, axis).slab_bytes());
  return bytes;
}

std::vector<Pass> passes_of(const Problem& problem, std::size_t slab_bytes) {
  std::size_t first = 0;
  while (first + 1 < problem.shape.size() && along_last_axes(problem, first).slab_bytes() > slab_bytes) ++first;
  std::vector passes{along_last_axes(problem, first)};
  for (auto axis = first; axis-- > 0;) {
    if (problem.shape[axis] > 1) passes.push_back(along_axis(problem, axis));
  }
  if (problem.kind == Kind::c2r) std::ranges::reverse(passes);
  for (auto& pass : passes) cut_into_slabs(pass, slab_bytes);
  return passes;
}

std::size_t least_budget_bytes(const Problem& problem) {
  // Bluestein's method works in two arrays of up to four times the length, of complex numbers even for a real line.
  constexpr std::size_t lines_of_work_area = 21;
  if (problem.kind > Kind::c2r || (problem.precision != Precision::f32 && problem.precision != Precision::f64)) {
    throw UsageError("a staged transform must be c2c, r2c or c2r, in f32 or f64");
  }
  if (problem.shape.size() < 2 || problem.shape.size() > 3) {
    throw UsageError(fmt::format("a staged transform has 2 or 3 axes, not {}", problem.shape.size()));
  }
  require_sizes(problem.shape, problem.batch);
  return (slabs_in_flight + lines_of_work_area) * least_slab_bytes(problem);
}

void validate(const Problem& problem) {
  require_budget(problem.budget_bytes, least_budget_bytes(problem));
  if (problem.inverse && problem.kind != Kind::c2c)
    throw UsageError("only c2c takes `inverse`. The inverse of r2c is c2r.");
}

}  // namespace gpuqual::staged
