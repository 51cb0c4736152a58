#include "workloads/fft/reference/transform.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "util/numeric.hpp"

namespace gpuqual::fft {
namespace {

std::uint64_t product_of(const std::vector<std::uint64_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies{});
}

std::vector<std::uint64_t> with_three_axes(std::vector<std::uint64_t> sizes) {
  sizes.insert(sizes.begin(), max_rank - sizes.size(), 1);
  return sizes;
}

std::uint64_t components_of(const Transform& transform, Side side) {
  return side == Side::input ? transform.input_components() : transform.output_components();
}

Rows rows_of(const Transform& transform, Side side) {
  const auto count = transform.elements() / transform.shape.back();
  const auto length = transform.stored_shape(side).back() * components_of(transform, side);
  const bool padded = transform.inplace && components_of(transform, side) == 1;
  return {.count = count, .length = length, .pitch = padded ? 2 * (length / 2 + 1) : length};
}

std::uint64_t buffer_bytes(const Transform& transform, Side side) {
  const auto scalars = [&](Side one) { return transform.array(one).span * components_of(transform, one); };
  return transform.scalar_bytes() *
         (transform.inplace ? std::max(scalars(Side::input), scalars(Side::output)) : scalars(side));
}

}  // namespace

std::uint64_t Transform::size() const { return product_of(shape); }

// An output is about sqrt(size) times an input. Scaling by size^(-1/4) centres the two in f16's narrow range.
double Transform::input_scale() const {
  return precision == Precision::f16 ? std::ldexp(1.0, -static_cast<int>(std::bit_width(size()) / 4)) : 1;
}

Rows Transform::input() const { return rows_of(*this, Side::input); }

Rows Transform::output() const { return rows_of(*this, Side::output); }

bool Transform::has_callback(Side side) const {
  return callback == Callback::both || callback == (side == Side::input ? Callback::load : Callback::store);
}

std::vector<std::uint64_t> Transform::stored_shape(Side side) const {
  auto stored = shape;
  if (kind != Kind::c2c && components_of(*this, side) == 2) stored.back() = stored.back() / 2 + 1;
  return stored;
}

Spacing Transform::spacing(Side side) const {
  if (layout) return side == Side::input ? layout->input : layout->output;
  auto embed = stored_shape(side);
  embed.back() = rows_of(*this, side).pitch / components_of(*this, side);
  return {.embed = embed, .distance = product_of(embed)};
}

Array Transform::array(Side side) const {
  const auto [embed, stride, distance] = spacing(side);
  const auto sizes = with_three_axes(stored_shape(side));
  const auto room = with_three_axes(embed);
  Array array{.sizes = {batch, sizes[0], sizes[1], sizes[2]},
              .steps = {distance, stride * room[2] * room[1], stride * room[2], stride},
              .components = components_of(*this, side)};
  const auto past_last = array.offset(array.point(array.elements() - 1)) + 1;
  array.span = std::max({past_last, batch * distance, stride * product_of(embed)});
  return array;
}

std::uint64_t Transform::input_bytes() const { return buffer_bytes(*this, Side::input); }

std::uint64_t Transform::output_bytes() const { return buffer_bytes(*this, Side::output); }

Transform Transform::plain() const {
  return {.kind = kind, .precision = precision, .shape = shape, .batch = batch, .inverse = inverse, .method = method};
}

std::uint64_t Transform::largest_prime_factor() const {
  std::uint64_t largest = 1;
  for (const auto length : shape) largest = std::max(largest, largest_prime_factor_of(length));
  return largest;
}

}  // namespace gpuqual::fft
