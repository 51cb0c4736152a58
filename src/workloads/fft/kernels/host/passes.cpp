#include "workloads/fft/kernels/host/passes.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "workloads/common/kernels/pieces.hpp"

namespace gpuqual::staged {
namespace {

using Sizes = std::span<const std::uint64_t>;

std::uint64_t product(Sizes sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies());
}

std::size_t scalar_bytes(const Problem& problem) { return problem.precision == Precision::f32 ? 4 : 8; }

std::vector<std::uint64_t> complex_shape(const Problem& problem) {
  auto shape = problem.shape;
  if (problem.kind != Kind::c2c) shape.back() = shape.back() / 2 + 1;
  return shape;
}

/// Transforms the axes from `first` on, which lie together. It alone changes the kind of number.
Pass along_last_axes(const Problem& problem, std::size_t first) {
  const auto own = Sizes(problem.shape).subspan(first);
  const auto spectrum = complex_shape(problem);
  const auto complex_bytes = product(Sizes(spectrum).subspan(first)) * 2 * scalar_bytes(problem);
  const auto real_bytes = problem.inplace ? complex_bytes : product(own) * scalar_bytes(problem);
  return {.kind = problem.kind,
          .shape = {own.begin(), own.end()},
          .columns = problem.batch * product(Sizes(problem.shape).first(first)),
          .source_item_bytes = problem.kind == Kind::r2c ? real_bytes : complex_bytes,
          .target_item_bytes = problem.kind == Kind::c2r ? real_bytes : complex_bytes,
          .reads_input = true,
          .writes_output = true};
}

/// Within whichever array holds complex numbers by then.
Pass along_axis(const Problem& problem, std::size_t axis) {
  const auto spectrum = complex_shape(problem);
  const bool in_input = problem.kind == Kind::c2r;
  return {.shape = {spectrum[axis]},
          .matrices = problem.batch * product(Sizes(spectrum).first(axis)),
          .rows = spectrum[axis],
          .columns = product(Sizes(spectrum).subspan(axis + 1)),
          .source_item_bytes = 2 * scalar_bytes(problem),
          .target_item_bytes = 2 * scalar_bytes(problem),
          .reads_input = in_input,
          .writes_output = !in_input};
}

void cut_into_slabs(Pass& pass, std::size_t slab_bytes) {
  // Nothing overlaps the first upload and the last download, so larger slabs are slower. But so are narrow strips.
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

}  // namespace gpuqual::staged
