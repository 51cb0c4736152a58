#include "workloads/windows/reference/extraction/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "workloads/common/reference/chunked_verifier.hpp"
#include "workloads/windows/reference/extraction/reference.hpp"

namespace gpuqual::windows {
namespace {

/// The tolerance for one element, in units of the roundoff times the magnitude of the window's largest pixel.
double element_tolerance(const Problem& problem) {
  // Subtracting the first pixel, the short sums, the mean, its removal, and the two weights and their products take
  // about a dozen roundings, of values up to twice the largest pixel. The rest allows for errors in the weights.
  constexpr double roundings = 32;
  const bool sum_is_exact = !problem.remove_mean || problem.pixel == Pixel::u8 || problem.pixel == Pixel::u16;
  // Summing in double, in any order, adds up to one roundoff to the mean for each term. The bound is linear, and not
  // the square root that holds for random errors, because repeated pixels beyond an edge all round the same way.
  const auto terms = static_cast<double>(problem.window.area());
  return roundings + (sum_is_exact ? 0 : terms * roundoff_of(Precision::f64) / roundoff_of(problem.precision));
}

struct Mismatches {
  struct Element {
    std::uint64_t index = std::numeric_limits<std::uint64_t>::max();  ///< The index in the whole output.
    double found = 0;
    double expected = 0;
  };

  void add(const Element& element) {
    if (wrong++ == 0) first = element;
  }

  void merge(const Mismatches& other) {
    wrong += other.wrong;
    worst_error = std::max(worst_error, other.worst_error);
    if (other.first.index < first.index) first = other.first;
  }

  std::uint64_t wrong = 0;
  double worst_error = 0;
  Element first;
};

/// Compares windows with the reference. Each thread needs its own, and must pass windows in increasing order.
class WindowVerifier {
 public:
  WindowVerifier(const Problem& problem, const HostImage& image, const Preprocessor& preprocessor)
      : problem_(packed(problem)), image_(image), preprocessor_(preprocessor), expected_(problem.window.area()) {}

  template <class Real>
  void compare(std::uint64_t number, Origin origin, const Real* window) {
    reference_pixels(problem_, image_.bytes().data(), origin, expected_);
    const auto start = number * expected_.size();
    is_plain(problem_) ? compare_bits(start, window) : compare_values(start, window);
  }

  [[nodiscard]] const Mismatches& mismatches() const { return mismatches_; }

 private:
  template <class Real>
  void compare_bits(std::uint64_t start, const Real* window) {
    for (std::size_t index = 0; index < expected_.size(); ++index) {
      const double found = window[index];
      if (std::bit_cast<std::uint64_t>(found) == std::bit_cast<std::uint64_t>(expected_[index])) continue;
      mismatches_.add({.index = start + index, .found = found, .expected = expected_[index]});
    }
  }

  template <class Real>
  void compare_values(std::uint64_t start, const Real* window) {
    const auto [least, most] = std::ranges::minmax(expected_);
    const auto unit = roundoff_of(problem_.precision) * std::max(std::abs(least), std::abs(most));
    const auto tolerance = element_tolerance(problem_);
    preprocessor_.apply(expected_);
    for (std::size_t index = 0; index < expected_.size(); ++index) {
      const double found = window[index];
      // Testing equality first also accepts a window of zeros, whose unit is 0.
      if (found == expected_[index]) continue;
      const auto error =
          std::isnan(found) ? std::numeric_limits<double>::infinity() : std::abs(found - expected_[index]) / unit;
      mismatches_.worst_error = std::max(mismatches_.worst_error, error);
      if (error <= tolerance) continue;
      mismatches_.add({.index = start + index, .found = found, .expected = expected_[index]});
    }
  }

  Problem problem_;
  const HostImage& image_;
  const Preprocessor& preprocessor_;
  std::vector<double> expected_;
  Mismatches mismatches_;
};

std::uint64_t window_bytes(const Problem& problem) { return problem.window.area() * bytes_of(problem.precision); }

std::uint64_t windows_per_chunk(const Problem& problem) {
  return std::max<std::uint64_t>(1, verify_chunk_bytes / window_bytes(problem));
}

template <class Real>
Mismatches compare_all(const Problem& problem, const HostImage& image, const Origins& origins, const Buffer& output,
                       std::uint64_t first) {
  const auto area = problem.window.area();
  const auto total = output.size_bytes() / window_bytes(problem);
  if (first >= total) throw Error("the output has no window to verify");
  const Preprocessor preprocessor(problem);
  Mismatches mismatches;
  const ChunkLayout layout{{window_bytes(problem)}, verify_chunk_bytes, /*double_buffered=*/false};
  ChunkedVerifier(layout, [&](HostChunk& chunk) {
    check_in_parallel(chunk.count, area, mismatches, [&](std::uint64_t begin, std::uint64_t end) {
      WindowVerifier verifier(problem, image, preprocessor);
      for (auto index = begin; index < end; ++index) {
        verifier.compare(chunk.first + index, origins[chunk.first + index], chunk.rows<Real>(0) + index * area);
      }
      return verifier.mismatches();
    });
  }).add(first, total - first, std::array{&output});
  return mismatches;
}

Observations locate(const Problem& problem, const Origins& origins, const Mismatches::Element& element) {
  const auto number = element.index / problem.window.area();
  const auto within = element.index % problem.window.area();
  const auto columns = static_cast<std::uint64_t>(problem.window.columns);
  const auto origin = origins[number];
  return {{"first_wrong_window", fmt::format("{}, from row {} and column {}", number, origin.row, origin.column)},
          {"first_wrong_element", fmt::format("row {} and column {} is {}, not {}", within / columns, within % columns,
                                              element.found, element.expected)}};
}

}  // namespace

Verification verify_windows(const Problem& problem, const HostImage& image, const Origins& origins,
                            const Buffer& output, std::uint64_t first) {
  const auto mismatches = with_element_type<float, double>(
      problem.precision, [&]<class Real>() { return compare_all<Real>(problem, image, origins, output, first); });
  Verification verification{.checks = {{.metric = "wrong_elements", .value = static_cast<double>(mismatches.wrong)}}};
  if (!is_plain(problem)) {
    verification.checks.push_back(
        {.metric = "element_error", .value = mismatches.worst_error, .limit = element_tolerance(problem)});
  }
  if (mismatches.wrong > 0) verification.observations = locate(problem, origins, mismatches.first);
  return verification;
}

// Each thread holds one window in double, and a chunk never has more threads than windows.
std::uint64_t verify_windows_bytes(const Problem& problem) {
  const auto elements = windows_per_chunk(problem) * problem.window.area();
  const auto weights = static_cast<std::uint64_t>(std::int64_t{problem.window.rows} + problem.window.columns);
  return elements * (bytes_of(problem.precision) + sizeof(double)) + weights * sizeof(long double);
}

}  // namespace gpuqual::windows
