#include "workloads/rbf/reference/stencil_checker.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// Returns true for a NaN other than the one with every bit set, which the harness uses to mark unwritten memory.
bool is_written_nan(double value) { return std::isnan(value) && ~std::bit_cast<std::uint64_t>(value) != 0; }

/// Measures a solution's size as the solvers do, without the multiplier of the constant term.
template <class Real>
bool is_large(std::span<const Real> weights, std::span<const Real> multipliers) {
  Real size = 0;
  for (const Real weight : weights) size += std::abs(weight);
  for (std::size_t term = 1; term < multipliers.size(); ++term) size += std::abs(multipliers[term]);
  return size >= tolerances::large_solution;
}

}  // namespace

StencilChecker::StencilChecker(const CheckSettings& settings, const Chunk& chunk)
    : settings_(settings),
      chunk_(chunk),
      k_(static_cast<std::size_t>(settings.problem.neighbours)),
      terms_(static_cast<std::size_t>(polynomial_terms(settings.problem))),
      meter_(settings.problem),
      reference_(settings.problem) {
  for (auto& stencil : batch_) stencil.nodes.resize(k_);
}

Findings StencilChecker::check(std::uint64_t begin, std::uint64_t end) {
  findings_ = {};
  std::size_t loaded = 0;
  for (auto row = begin; row < end; ++row) {
    auto& stencil = batch_[loaded];
    if (!check_neighbours(row, stencil) || !settings_.has_weights) continue;
    stencil.weights = {chunk_.rows.weights + row * k_, k_};
    stencil.multipliers = {chunk_.rows.multipliers + row * terms_, terms_};
    stencil.status = chunk_.rows.status[row];
    meter_.load(loaded, stencil.point, stencil.nodes, stencil.weights.data(), stencil.multipliers.data());
    if (++loaded == batch_.size()) check_batch(std::exchange(loaded, 0));
  }
  if (loaded > 0) check_batch(loaded);
  return findings_;
}

/// Returns true if every index in the row is in range, so that its weights can be checked.
bool StencilChecker::check_neighbours(std::uint64_t row, Stencil& stencil) {
  const auto& nodes = settings_.dataset->nodes();
  const std::span<const std::int32_t> indices(chunk_.rows.neighbours + row * k_, k_);
  stencil.index = chunk_.first + row;
  stencil.point = settings_.dataset->point(stencil.index);
  const bool usable = std::ranges::all_of(indices, [&](std::int32_t index) { return nodes.has(index); });
  if (usable) std::ranges::transform(indices, stencil.nodes.begin(), [&](std::int32_t at) { return nodes.at(at); });
  if (!usable || (settings_.tree != nullptr && !are_nearest(stencil, indices)))
    findings_.wrong_neighbours.add(stencil.index);
  return usable;
}

/// If k nodes are in strict order and the last has rank k among all nodes, then they are the k nearest.
bool StencilChecker::are_nearest(const Stencil& stencil, std::span<const std::int32_t> indices) const {
  Neighbour last{.squared_distance = -1};
  for (std::size_t j = 0; j < k_; ++j) {
    const Neighbour next{.squared_distance = squared_distance(stencil.nodes[j], stencil.point), .index = indices[j]};
    if (!(last < next)) return false;
    last = next;
  }
  return settings_.tree->rank(stencil.point, last) == k_;
}

void StencilChecker::check_batch(std::size_t count) {
  const auto residuals = meter_.measure();
  for (std::size_t lane = 0; lane < count; ++lane) {
    const auto& stencil = batch_[lane];
    if (stencil.status == Status::solved || stencil.status == Status::solved_again) {
      check_solution(stencil, residuals[lane]);
    } else if (stencil.status == Status::singular) {
      check_singular(stencil, residuals[lane]);
    } else {
      findings_.bad_status.add(stencil.index);
    }
  }
}

void StencilChecker::check_singular(const Stencil& stencil, const Residuals& residuals) {
  findings_.singular.add(stencil.index);
  if (!std::ranges::all_of(stencil.weights, is_written_nan)) findings_.singular_not_nan.add(stencil.index);
  if (!may_be_singular(stencil, residuals)) findings_.false_singular.add(stencil.index);
}

bool StencilChecker::may_be_singular(const Stencil& stencil, const Residuals& residuals) {
  if (residuals.closest_pair <= tolerances::indistinct * settings_.problem.shape) return true;
  if (settings_.problem.polynomial != Polynomial::linear) return false;
  const double spread = thickness(stencil.point, stencil.nodes, settings_.dataset->nodes().dimensions);
  if (spread <= tolerances::flat) return true;
  if (spread > tolerances::thin) return false;
  if (std::isinf(reference_.factor(stencil.point, stencil.nodes))) return true;
  const auto solution = reference_.solve();
  return is_large(solution.first(k_), solution.subspan(k_));
}

void StencilChecker::check_solution(const Stencil& stencil, const Residuals& residuals) {
  const auto index = stencil.index;
  const bool again = stencil.status == Status::solved_again;
  const bool inverts = settings_.problem.method == Method::inverse;
  const bool by_inverse = inverts && !again;
  const bool retried = again && !is_large(stencil.weights, stencil.multipliers);
  const bool sampled = index % settings_.sample_stride == 0 || index + 1 == settings_.problem.points;
  const bool factored = sampled || by_inverse || (retried && settings_.checks_retries);
  const double condition = factored ? reference_.factor(stencil.point, stencil.nodes) : HUGE_VAL;

  (again ? findings_.solved_again : findings_.solved).add(index);
  if (residuals.closest_pair == 0) findings_.missed_singular.add(index);
  if (retried) findings_.retried.add(index);
  if (retried && condition < (inverts ? tolerances::safely_invertible : tolerances::well_conditioned)) {
    findings_.needless_retries.add(index);
  }

  const double scale =
      tolerances::roundoff * (by_inverse ? condition * residuals.right_side : residuals.matrix * residuals.solution);
  (by_inverse ? findings_.inverse_error : findings_.backward_error).add(index, residuals.residual / scale);
  findings_.residual.add(index, residuals.residual / residuals.right_side);
  findings_.polynomial_error.add(index, residuals.reproduction / scale);
  if (condition >= tolerances::well_conditioned) return;
  const auto [error, size] = compare_with_reference(stencil);
  // Each column of an inverse has an error in proportion to its size, and these errors do not cancel in the weights.
  const double terms = by_inverse ? condition * residuals.right_side / residuals.matrix : size;
  findings_.weight_error.add(index, error / (condition * tolerances::roundoff * terms));
}

/// Returns the 1-norms of the error and of the reference solution.
std::pair<double, double> StencilChecker::compare_with_reference(const Stencil& stencil) {
  const auto exact = reference_.solve();
  long double error = 0;
  long double size = 0;
  for (std::size_t j = 0; j < exact.size(); ++j) {
    error += std::abs((j < k_ ? stencil.weights[j] : stencil.multipliers[j - k_]) - exact[j]);
    size += std::abs(exact[j]);
  }
  findings_.compared.add(stencil.index);
  return {static_cast<double>(error), static_cast<double>(size)};
}

}  // namespace gpuqual::rbf::testbed
