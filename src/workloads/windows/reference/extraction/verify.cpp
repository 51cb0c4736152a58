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

constexpr double double_roundoff = 0x1p-53;

double roundoff(const Problem& problem) { return problem.precision == Precision::f32 ? 0x1p-24 : double_roundoff; }

/// In roundoffs of the window's largest pixel.
double error_limit(const Problem& problem) {
  // The difference from the first pixel, short sums, the mean, its removal, and two weights and their products make a
  // dozen roundings, of values up to twice the largest pixel. The rest is for the weights' own errors.
  constexpr double roundings = 32;
  const bool sum_is_exact = !problem.remove_mean || problem.pixel == Pixel::u8 || problem.pixel == Pixel::u16;
  // A sum in double, in any order, leaves the mean within a double's roundoff for each term. Repeated pixels beyond an
  // edge all round the same way, so the square root that holds for random errors would be too little.
  const auto terms = static_cast<double>(problem.window.area());
  return roundings + (sum_is_exact ? 0 : terms * double_roundoff / roundoff(problem));
}

struct Findings {
  struct Element {
    std::uint64_t index = std::numeric_limits<std::uint64_t>::max();  ///< In the whole output.
    double found = 0;
    double expected = 0;
  };

  void note_wrong(const Element& element) {
    if (wrong++ == 0) first = element;
  }

  void merge(const Findings& other) {
    wrong += other.wrong;
    worst_error = std::max(worst_error, other.worst_error);
    if (other.first.index < first.index) first = other.first;
  }

  std::uint64_t wrong = 0;
  double worst_error = 0;
  Element first;
};

/// Judges windows in rising order, on one thread.
class Verifier {
 public:
  Verifier(const Problem& problem, const HostImage& image, const Preparation& preparation)
      : problem_(packed(problem)), image_(image), preparation_(preparation), expected_(problem.window.area()) {}

  template <class Real>
  void examine(std::uint64_t number, Origin origin, const Real* window) {
    reference_pixels(problem_, image_.bytes().data(), origin, expected_);
    const auto start = number * expected_.size();
    is_plain(problem_) ? compare_bits(start, window) : compare_values(start, window);
  }

  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  template <class Real>
  void compare_bits(std::uint64_t start, const Real* window) {
    for (std::size_t index = 0; index < expected_.size(); ++index) {
      const double found = window[index];
      if (std::bit_cast<std::uint64_t>(found) == std::bit_cast<std::uint64_t>(expected_[index])) continue;
      findings_.note_wrong({.index = start + index, .found = found, .expected = expected_[index]});
    }
  }

  template <class Real>
  void compare_values(std::uint64_t start, const Real* window) {
    const auto [least, most] = std::ranges::minmax(expected_);
    const auto unit = roundoff(problem_) * std::max(std::abs(least), std::abs(most));
    const auto limit = error_limit(problem_);
    preparation_.apply(expected_);
    for (std::size_t index = 0; index < expected_.size(); ++index) {
      const double found = window[index];
      // This also passes a window of zeros, whose unit is 0.
      if (found == expected_[index]) continue;
      const auto error =
          std::isnan(found) ? std::numeric_limits<double>::infinity() : std::abs(found - expected_[index]) / unit;
      findings_.worst_error = std::max(findings_.worst_error, error);
      if (error <= limit) continue;
      findings_.note_wrong({.index = start + index, .found = found, .expected = expected_[index]});
    }
  }

  Problem problem_;
  const HostImage& image_;
  const Preparation& preparation_;
  std::vector<double> expected_;
  Findings findings_;
};

std::uint64_t window_bytes(const Problem& problem) { return problem.window.area() * bytes_of(problem.precision); }

std::uint64_t windows_a_piece(const Problem& problem) {
  return std::max<std::uint64_t>(1, judged_piece_bytes / window_bytes(problem));
}

template <class Real>
Findings examine_all(const Problem& problem, const HostImage& image, const Origins& origins, const Buffer& output,
                     std::uint64_t first) {
  const auto area = problem.window.area();
  const auto total = output.size_bytes() / window_bytes(problem);
  if (first >= total) throw Error("the output has no window to judge");
  const Preparation preparation(problem);
  Findings findings;
  const ChunkLayout layout{{window_bytes(problem)}, judged_piece_bytes, /*double_buffered=*/false};
  ChunkedVerifier(layout, [&](HostChunk& chunk) {
    check_in_parallel(chunk.count, area, findings, [&](std::uint64_t begin, std::uint64_t end) {
      Verifier verifier(problem, image, preparation);
      for (auto index = begin; index < end; ++index) {
        verifier.examine(chunk.first + index, origins[chunk.first + index], chunk.rows<Real>(0) + index * area);
      }
      return verifier.findings();
    });
  }).add(first, total - first, std::array{&output});
  return findings;
}

Observations locate(const Problem& problem, const Origins& origins, const Findings::Element& element) {
  const auto number = element.index / problem.window.area();
  const auto within = element.index % problem.window.area();
  const auto columns = static_cast<std::uint64_t>(problem.window.columns);
  const auto origin = origins[number];
  return {{"first_wrong_window", fmt::format("{}, from row {} and column {}", number, origin.row, origin.column)},
          {"first_wrong_element", fmt::format("row {} and column {} is {}, not {}", within / columns, within % columns,
                                              element.found, element.expected)}};
}

}  // namespace

Verification judge_windows(const Problem& problem, const HostImage& image, const Origins& origins, const Buffer& output,
                           std::uint64_t first) {
  const auto findings = problem.precision == Precision::f32
                            ? examine_all<float>(problem, image, origins, output, first)
                            : examine_all<double>(problem, image, origins, output, first);
  Verification verdict{.checks = {{.metric = "wrong_elements", .value = static_cast<double>(findings.wrong)}}};
  if (!is_plain(problem)) {
    verdict.checks.push_back({.metric = "element_error", .value = findings.worst_error, .limit = error_limit(problem)});
  }
  if (findings.wrong > 0) verdict.observations = locate(problem, origins, findings.first);
  return verdict;
}

// No more threads work on a piece than it has windows, and each holds one window in double.
std::uint64_t judging_windows_bytes(const Problem& problem) {
  const auto elements = windows_a_piece(problem) * problem.window.area();
  const auto weights = static_cast<std::uint64_t>(std::int64_t{problem.window.rows} + problem.window.columns);
  return elements * (bytes_of(problem.precision) + sizeof(double)) + weights * sizeof(long double);
}

}  // namespace gpuqual::windows
