#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/findings.hpp"
#include "workloads/rbf/reference/reference.hpp"
#include "workloads/rbf/reference/residuals.hpp"
#include "workloads/rbf/reference/scene.hpp"

namespace gpuqual::rbf::testbed {

/// What is asked of every point of a case.
struct Examination {
  Problem problem;
  const Scene* scene = nullptr;
  const KdTree* tree = nullptr;  ///< Null if the neighbours were an input.
  bool has_weights = true;
  /// Every so many points, and the last, are compared with the reference.
  std::uint64_t sample_stride = 1;
  /// Whether to find the condition number of each point that was solved again.
  bool examines_retries = true;
};

/// Rows on the host, from that of the point `first`.
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  Stencils rows;
};

/// One thread's share of judging.
class Verifier {
 public:
  Verifier(const Examination& examination, const Chunk& chunk);

  /// Judges the chunk's rows from `begin` up to `end`.
  Findings examine(std::uint64_t begin, std::uint64_t end);

 private:
  struct Answer {
    std::uint64_t index = 0;
    Point point{};
    std::vector<Point> nodes;
    std::span<const double> weights;
    std::span<const double> multipliers;
    Status status = Status::invalid;
  };

  bool examine_neighbours(std::uint64_t row, Answer& answer);
  [[nodiscard]] bool are_nearest(const Answer& answer, std::span<const std::int32_t> indices) const;
  void examine_batch(std::size_t count);
  void examine_singular(const Answer& answer, const Residuals& residuals);
  bool may_be_singular(const Answer& answer, const Residuals& residuals);
  void examine_solution(const Answer& answer, const Residuals& residuals);
  std::pair<double, double> compare_with_reference(const Answer& answer);

  const Examination& exam_;
  Chunk chunk_;
  std::size_t k_;
  std::size_t terms_;
  std::array<Answer, ResidualMeter::lanes> batch_;
  ResidualMeter meter_;
  Reference reference_;
  Findings findings_;
};

}  // namespace gpuqual::rbf::testbed
