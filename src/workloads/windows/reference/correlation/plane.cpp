#include "workloads/windows/reference/correlation/plane.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>

#include "workloads/fft/reference/tolerances.hpp"

namespace gpuqual::windows {
namespace {

double norm(std::span<const double> values) {
  return std::sqrt(std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0));
}

bool is_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool is_blank(std::span<const double> pixels) {
  return std::isfinite(pixels[0]) && std::ranges::all_of(pixels, [&](double pixel) { return pixel == pixels[0]; });
}

/// The fft family's relative L2 tolerance for one transform of a window.
double relative_error_of(const Problem& problem) {
  const bool reference_is_wider = problem.precision != Precision::f64;
  return fft::error_tolerances(pair_transform(problem.window, problem.precision), reference_is_wider).l2;
}

/// A bound on the error that mean removal adds to a pixel, relative to the largest pixel.
double mean_error_of(const Problem& problem) {
  if (!problem.remove_mean) return 0;
  // Three values are rounded, each up to twice the largest pixel: a difference of pixels, a short sum and the mean.
  const double rounded = 6 * roundoff_of(problem.precision);
  // The sum over rows and columns is in double, and equal pixels all round it the same way. That offsets the whole
  // window. Without a taper the offset has no effect, because the other window has a mean of zero.
  const int additions = problem.taper == Taper::none ? 0 : problem.window.rows + problem.window.columns;
  return rounded + additions * roundoff_of(Precision::f64);
}

}  // namespace

PlaneReference::PlaneReference(const Problem& problem)
    : problem_(problem),
      preprocessor_(problem),
      transforms_(problem.window),
      relative_error_(relative_error_of(problem)) {
  auto taper_alone = problem;
  taper_alone.remove_mean = false;
  const auto weights = transforms_.window(0);
  std::ranges::fill(weights, 1);
  Preprocessor(taper_alone).apply(weights);
  taper_norm_ = norm(weights);
}

std::uint64_t PlaneReference::bytes(const Problem& problem, std::uint64_t objects) {
  const auto taper_bytes = sizeof(long double) * static_cast<std::size_t>(problem.window.rows + problem.window.columns);
  return pair_transforms_bytes(problem.window, Precision::f64, objects) + (objects + 1) * taper_bytes;
}

PlaneReference::Norms PlaneReference::preprocess(std::span<double> window) const {
  const bool tapers = problem_.taper != Taper::none;
  const double pixels_norm = norm(window);
  const auto [least, most] = std::ranges::minmax(window);
  if (tapers || problem_.remove_mean) preprocessor_.apply(window);
  Norms norms{.window = norm(window), .error = 0};
  // The mean's error is relative to the original pixels, however small the window is once the mean is removed.
  const double mean_error = mean_error_of(problem_) * std::max(-least, most) * taper_norm_;
  norms.error = std::hypot(relative_error_ * norms.window, mean_error);
  // A weight comes from a cosine in double, so its error is absolute and does not shrink with the weight.
  if (tapers) norms.error += 2 * std::numeric_limits<double>::epsilon() * pixels_norm;
  return norms;
}

std::span<const double> PlaneReference::transform() const {
  transforms_.forward();
  const auto first = transforms_.spectrum(0);
  const auto second = transforms_.spectrum(1);
  for (std::size_t at = 0; at < first.size(); at += 2) {
    const auto product = std::conj(std::complex(first[at], first[at + 1])) * std::complex(second[at], second[at + 1]);
    first[at] = product.real();
    first[at + 1] = product.imag();
  }
  transforms_.inverse();

  const auto rows = static_cast<std::size_t>(problem_.window.rows);
  const auto columns = static_cast<std::size_t>(problem_.window.columns);
  const auto centred = transforms_.window(1);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto line = transforms_.window(0).subspan(row * columns, columns);
    std::ranges::rotate_copy(line, line.end() - problem_.window.columns / 2,
                             &centred[(row + rows / 2) % rows * columns]);
  }
  for (auto& value : centred) value /= static_cast<double>(centred.size());
  return centred;
}

Plane PlaneReference::correlate(ImagePair images, Origin origin) {
  const auto first = transforms_.window(0);
  const auto second = transforms_.window(1);
  reference_pixels(problem_, images.first, origin, first);
  reference_pixels(problem_, images.second, origin, second);
  if (is_blank(first) || is_blank(second)) return {.status = Status::blank};
  if (!is_finite(first) || !is_finite(second)) return {.status = Status::not_finite};

  const auto a = preprocess(first);
  const auto b = preprocess(second);
  const auto values = transform();
  // Both windows may go through one complex transform, and then share their errors.
  const double shared = std::hypot(a.error, b.error) / std::numbers::sqrt2;
  // Each value of the plane is an inner product of the windows, so the Cauchy-Schwarz inequality bounds its error.
  const double error = shared * (a.window + b.window + shared);
  const double largest = with_element_type<float, double>(
      problem_.precision, []<class Real>() -> double { return std::numeric_limits<Real>::max(); });
  const bool overflows = !std::ranges::all_of(values, [&](double value) { return std::abs(value) <= largest; });
  if (overflows || !std::isfinite(error)) return {.status = Status::not_finite};
  const double unnormalised = static_cast<double>(values.size()) * (a.window + b.window) * (a.window + b.window);
  return {.size = problem_.window, .values = values, .error = error, .may_overflow = unnormalised > largest};
}

}  // namespace gpuqual::windows
