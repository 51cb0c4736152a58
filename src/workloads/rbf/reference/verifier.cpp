#include "workloads/rbf/reference/verifier.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// The harness's poison is a NaN too, with every bit set.
bool is_written_nan(double value) { return std::isnan(value) && ~std::bit_cast<std::uint64_t>(value) != 0; }

/// The size by which solvers doubt a solution, which leaves out the constant's multiplier.
template <class Real>
bool is_large(std::span<const Real> weights, std::span<const Real> multipliers) {
  Real size = 0;
  for (const Real weight : weights) size += std::abs(weight);
  for (std::size_t term = 1; term < multipliers.size(); ++term) size += std::abs(multipliers[term]);
  return size >= limits::large_solution;
}

}  // namespace

Verifier::Verifier(const Examination& examination, const Chunk& chunk)
    : exam_(examination),
      chunk_(chunk),
      k_(static_cast<std::size_t>(examination.problem.neighbours)),
      terms_(static_cast<std::size_t>(polynomial_terms(examination.problem))),
      meter_(examination.problem),
      reference_(examination.problem) {
  for (auto& answer : batch_) answer.nodes.resize(k_);
}

Findings Verifier::examine(std::uint64_t begin, std::uint64_t end) {
  findings_ = {};
  std::size_t loaded = 0;
  for (auto row = begin; row < end; ++row) {
    auto& answer = batch_[loaded];
    if (!examine_neighbours(row, answer) || !exam_.has_weights) continue;
    answer.weights = {chunk_.rows.weights + row * k_, k_};
    answer.multipliers = {chunk_.rows.multipliers + row * terms_, terms_};
    answer.status = chunk_.rows.status[row];
    meter_.load(loaded, answer.point, answer.nodes, answer.weights.data(), answer.multipliers.data());
    if (++loaded == batch_.size()) examine_batch(std::exchange(loaded, 0));
  }
  if (loaded > 0) examine_batch(loaded);
  return findings_;
}

/// Returns whether the row names nodes at all, so that its weights can be judged.
bool Verifier::examine_neighbours(std::uint64_t row, Answer& answer) {
  const auto& nodes = exam_.scene->nodes();
  const std::span<const std::int32_t> indices(chunk_.rows.neighbours + row * k_, k_);
  answer.index = chunk_.first + row;
  answer.point = exam_.scene->point(answer.index);
  const bool usable = std::ranges::all_of(indices, [&](std::int32_t index) { return nodes.has(index); });
  if (usable) std::ranges::transform(indices, answer.nodes.begin(), [&](std::int32_t at) { return nodes.at(at); });
  if (!usable || (exam_.tree != nullptr && !are_nearest(answer, indices))) findings_.wrong_neighbours.add(answer.index);
  return usable;
}

/// k nodes in strict order, of which the last is the k-th of all, are the first k.
bool Verifier::are_nearest(const Answer& answer, std::span<const std::int32_t> indices) const {
  Neighbour last{.squared_distance = -1};
  for (std::size_t j = 0; j < k_; ++j) {
    const Neighbour next{.squared_distance = squared_distance(answer.nodes[j], answer.point), .index = indices[j]};
    if (!(last < next)) return false;
    last = next;
  }
  return exam_.tree->rank(answer.point, last) == k_;
}

void Verifier::examine_batch(std::size_t count) {
  const auto residuals = meter_.measure();
  for (std::size_t lane = 0; lane < count; ++lane) {
    const auto& answer = batch_[lane];
    if (answer.status == Status::solved || answer.status == Status::solved_again) {
      examine_solution(answer, residuals[lane]);
    } else if (answer.status == Status::singular) {
      examine_singular(answer, residuals[lane]);
    } else {
      findings_.bad_status.add(answer.index);
    }
  }
}

void Verifier::examine_singular(const Answer& answer, const Residuals& residuals) {
  findings_.singular.add(answer.index);
  if (!std::ranges::all_of(answer.weights, is_written_nan)) findings_.singular_not_nan.add(answer.index);
  if (!may_be_singular(answer, residuals)) findings_.false_singular.add(answer.index);
}

bool Verifier::may_be_singular(const Answer& answer, const Residuals& residuals) {
  if (residuals.closest_pair <= limits::indistinct * exam_.problem.shape) return true;
  if (exam_.problem.polynomial != Polynomial::linear) return false;
  const double spread = thickness(answer.point, answer.nodes, exam_.scene->nodes().dimensions);
  if (spread <= limits::flat) return true;
  if (spread > limits::thin) return false;
  if (std::isinf(reference_.factor(answer.point, answer.nodes))) return true;
  const auto solution = reference_.solve();
  return is_large(solution.first(k_), solution.subspan(k_));
}

void Verifier::examine_solution(const Answer& answer, const Residuals& residuals) {
  const auto index = answer.index;
  const bool again = answer.status == Status::solved_again;
  const bool inverts = exam_.problem.method == Method::inverse;
  const bool by_inverse = inverts && !again;
  const bool retried = again && !is_large(answer.weights, answer.multipliers);
  const bool sampled = index % exam_.sample_stride == 0 || index + 1 == exam_.problem.points;
  const bool factored = sampled || by_inverse || (retried && exam_.examines_retries);
  const double condition = factored ? reference_.factor(answer.point, answer.nodes) : HUGE_VAL;

  (again ? findings_.solved_again : findings_.solved).add(index);
  if (residuals.closest_pair == 0) findings_.missed_singular.add(index);
  if (retried) findings_.retried.add(index);
  if (retried && condition < (inverts ? limits::safely_invertible : limits::well_conditioned)) {
    findings_.needless_retries.add(index);
  }

  const double scale =
      limits::roundoff * (by_inverse ? condition * residuals.right_side : residuals.matrix * residuals.solution);
  (by_inverse ? findings_.inverse_error : findings_.backward_error).add(index, residuals.residual / scale);
  findings_.residual.add(index, residuals.residual / residuals.right_side);
  findings_.polynomial_error.add(index, residuals.reproduction / scale);
  if (condition >= limits::well_conditioned) return;
  const auto [error, size] = compare_with_reference(answer);
  // Each column of an inverse errs by its own size, and the columns cancel in the weights while their errors do not.
  const double terms = by_inverse ? condition * residuals.right_side / residuals.matrix : size;
  findings_.weight_error.add(index, error / (condition * limits::roundoff * terms));
}

/// The norms of the error and of the reference.
std::pair<double, double> Verifier::compare_with_reference(const Answer& answer) {
  const auto exact = reference_.solve();
  long double error = 0;
  long double size = 0;
  for (std::size_t j = 0; j < exact.size(); ++j) {
    error += std::abs((j < k_ ? answer.weights[j] : answer.multipliers[j - k_]) - exact[j]);
    size += std::abs(exact[j]);
  }
  findings_.compared.add(answer.index);
  return {static_cast<double>(error), static_cast<double>(size)};
}

}  // namespace gpuqual::rbf::testbed
