#include "workloads/fft/cases/support.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace gpuqual::fft {
namespace {

/// What the documentation calls 4G elements.
constexpr std::uint64_t four_g = std::uint64_t{1} << 32U;

std::string_view why_not_in_half(const Request& request) {
  const auto& transform = request.transform;
  const auto planner = request.calling.planner;
  if (!std::has_single_bit(transform.size())) return "cuFFT has 16-bit transforms only for powers of two";
  if (planner == Planner::basic || planner == Planner::many) return "only cufftXtMakePlanMany plans 16-bit transforms";
  if (transform.callback != Callback::none) return "cuFFT has no callbacks for 16-bit transforms";
  const auto real_side = transform.kind == Kind::r2c ? Side::input : Side::output;
  if (transform.kind != Kind::c2c && transform.spacing(real_side).stride != 1) {
    return "cuFFT takes no stride on the real side of a 16-bit transform";
  }
  const auto span = std::max(transform.array(Side::input).span, transform.array(Side::output).span);
  return span > four_g ? "a 16-bit transform of cuFFT spans at most 2^32 elements" : "";
}

std::string_view why_not_by_planner(const Request& request) {
  const auto& transform = request.transform;
  const auto planner = request.calling.planner;
  if (planner == Planner::basic && transform.layout) return "cuFFT's basic planners take no layout";
  if (planner == Planner::basic && transform.batch > 1 && transform.shape.size() > 1) {
    return "cufftPlan2d and cufftPlan3d take no batch";
  }
  const bool narrow = planner == Planner::basic || planner == Planner::many;
  return narrow && !fits_32_bit_planner(transform) ? "this planner of cuFFT takes only 32-bit sizes" : "";
}

std::string_view why_not_at_this_size(const Transform& transform) {
  if (transform.size() <= four_g) return "";
  if (transform.largest_prime_factor() > largest_radix) {
    return "beyond 2^32 elements, cuFFT takes no prime factor above 127";
  }
  const bool odd_and_real = transform.kind != Kind::c2c && transform.shape.back() % 2 != 0;
  return odd_and_real ? "beyond 2^32 elements, cuFFT needs an even last axis for a real transform" : "";
}

}  // namespace

std::string_view why_unsupported(const Request& request) {
  auto why = request.transform.is_half() ? why_not_in_half(request) : "";
  if (why.empty()) why = why_not_by_planner(request);
  return why.empty() ? why_not_at_this_size(request.transform) : why;
}

bool fits_32_bit_planner(const Transform& transform) {
  auto most = std::max(transform.batch, std::ranges::max(transform.shape));
  if (transform.layout) {
    for (const auto& spacing : {transform.layout->input, transform.layout->output}) {
      most = std::max({most, spacing.stride, spacing.distance, std::ranges::max(spacing.embed)});
    }
  }
  return most <= std::numeric_limits<int>::max();
}

}  // namespace gpuqual::fft
