#include "workloads/windows/reference/correlation/transforms.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <memory>
#include <utility>

#include "util/parallel.hpp"

namespace gpuqual::windows {
namespace {

constexpr std::size_t cache_line_bytes = 64;

fft::Transform inverse_of(fft::Transform forward) {
  forward.kind = fft::Kind::c2r;
  forward.batch = 1;
  return forward;
}

/// The size of both arrays, with room to align each to a cache line.
std::uint64_t storage_bytes(const fft::Transform& forward) { return forward.data_bytes() + 2 * cache_line_bytes; }

template <class Real>
std::span<Real> aligned(Real* from, std::uint64_t bytes) {
  void* start = from;
  std::size_t room = bytes + cache_line_bytes;
  return {static_cast<Real*>(std::align(cache_line_bytes, bytes, start, room)), bytes / sizeof(Real)};
}

template <class Real>
fft::FftwPlan<Real> plan(const fft::Transform& transform, std::span<Real> input, std::span<Real> output,
                         const std::string& wisdom) {
  using Plan = fft::FftwPlan<Real>;
  const typename Plan::Arrays arrays{.input = input.data(), .output = output.data()};
  auto recalled = wisdom.empty() ? std::nullopt : Plan::recall(transform, arrays, wisdom);
  return recalled ? std::move(*recalled) : Plan::estimate(transform, arrays);
}

}  // namespace

template <class Real>
PairTransforms<Real>::PairTransforms(Size window, const Wisdom& wisdom)
    : storage_(storage_bytes(forward_of(window)) / sizeof(Real)),
      windows_(aligned(storage_.data(), forward_of(window).input_bytes())),
      spectra_(aligned(windows_.data() + windows_.size(), forward_of(window).output_bytes())),
      forward_(plan(forward_of(window), windows_, spectra_, wisdom.forward)),
      inverse_(plan(inverse_of(forward_of(window)), spectra_, windows_, wisdom.inverse)) {}

template <class Real>
Wisdom PairTransforms<Real>::measure(Size window, double time_limit_s) {
  using Plan = fft::FftwPlan<Real>;
  const PairTransforms scratch(window);
  Real* windows = scratch.windows_.data();
  Real* spectra = scratch.spectra_.data();
  const auto forward = forward_of(window);
  return {.forward = Plan::measure(forward, {.input = windows, .output = spectra}, time_limit_s / 2),
          .inverse = Plan::measure(inverse_of(forward), {.input = spectra, .output = windows}, time_limit_s / 2)};
}

template class PairTransforms<float>;
template class PairTransforms<double>;

fft::Transform pair_transform(Size window, Precision precision) {
  return {.kind = fft::Kind::r2c,
          .precision = precision,
          .shape = {static_cast<std::uint64_t>(window.rows), static_cast<std::uint64_t>(window.columns)},
          .batch = 2};
}

std::uint64_t pair_transforms_bytes(Size window, Precision precision, std::uint64_t objects) {
  // Plans of one size share their tables, so together they need as much memory as one plan for the whole batch.
  auto batch = pair_transform(window, precision);
  batch.batch *= objects;
  return objects * storage_bytes(pair_transform(window, precision)) +
         2 * fft::fftw_work_bytes(batch, bytes_of(precision));
}

std::size_t threads_for_windows(Size window, std::uint64_t count) {
  // A pair costs about this many passes over a window, for three transforms and the steps around them.
  constexpr std::uint64_t passes = 16;
  const auto counted = std::clamp<std::uint64_t>(count, 1, std::uint64_t{1} << 24U);
  const auto threads = threads_for(counted * window.area() * passes) / threads_for(2 * window.area());
  return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(threads), 1, counted);
}

void for_each_window(std::size_t threads, std::size_t count,
                     const std::function<void(std::size_t, std::size_t)>& work) {
  // Threads take consecutive windows, which share pixels, in batches so small that a slow thread causes little delay.
  const auto batch = std::max<std::size_t>(1, count / (threads * 32));
  std::atomic<std::size_t> next = 0;
  parallel_for(threads, std::numeric_limits<std::uint64_t>::max(), [&](std::uint64_t thread, std::uint64_t /*end*/) {
    for (auto begin = next.fetch_add(batch); begin < count; begin = next.fetch_add(batch)) {
      for (auto index = begin; index < std::min(count, begin + batch); ++index) work(thread, index);
    }
  });
}

}  // namespace gpuqual::windows
