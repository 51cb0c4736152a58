#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workloads/windows/cases/fftw_correlator.hpp"
#include "workloads/windows/reference/correlation/fits.hpp"
#include "workloads/windows/reference/correlation/verify.hpp"

namespace gpuqual::windows {

inline constexpr Flow usual_flow{.dx = 2.3, .dy = -1.6};

/// Holds a pair of images, the origins of their grid, and vectors that a test may corrupt before verifying them.
struct CorrelationFixture {
  Problem problem;
  Flow flow;
  std::vector<std::byte> first;
  std::vector<std::byte> second;
  std::vector<Origin> origins;
  std::vector<Vector> vectors;

  explicit CorrelationFixture(const Problem& of, const Flow& showing = usual_flow, Seed seed = 1)
      : problem(of),
        flow(showing),
        first(pitch_of(of) * static_cast<std::size_t>(of.image.rows)),
        second(first.size()) {
    draw_pair(problem, flow, seed, first, second);
    const auto grid = grid_of(problem);
    for (int row = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        origins.push_back({.row = row * problem.step.rows, .column = column * problem.step.columns});
      }
    }
    correlate(problem);
  }

  /// Computes the vectors with the CPU baseline. A test may pass a different problem from the one that is verified.
  void correlate(const Problem& as) {
    vectors.resize(origins.size());
    FftwCorrelator(as).correlate(first.data(), second.data(), origins, vectors);
  }

  /// Sets each vector to `answer(plane)`, where `plane` is the reference's correlation plane.
  template <class Answer>
  void answer_by(const Answer& answer) {
    PlaneReference reference(problem);
    for (std::size_t index = 0; index < origins.size(); ++index) {
      vectors[index] = answer(reference.correlate(images(), origins[index]));
    }
  }

  [[nodiscard]] ImagePair images() const { return {.first = first.data(), .second = second.data()}; }
  [[nodiscard]] Verification verification() const { return verify_vectors(problem, flow, images(), origins, vectors); }

  /// Returns the value of a check, or nothing if that check does not apply.
  [[nodiscard]] std::optional<double> checked(const std::string& metric) const {
    for (const auto& check : verification().checks) {
      if (check.metric == metric) return check.value;
    }
    return std::nullopt;
  }

  [[nodiscard]] int counted(const std::string& observation) const {
    return std::stoi(verification().observations.at(observation));
  }

  [[nodiscard]] std::vector<std::string> failures() const {
    std::vector<std::string> metrics;
    for (const auto& check : verification().checks) {
      if (!passes(check)) metrics.push_back(check.metric);
    }
    return metrics;
  }
};

}  // namespace gpuqual::windows
