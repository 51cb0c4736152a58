#include "workloads/dense/reference/problem.hpp"

#include <algorithm>
#include <utility>

namespace gpuqual::dense {
namespace {

Operand make_operand(const Problem& problem, Pattern pattern, std::uint64_t rows, std::uint64_t columns,
                     bool transposed = false) {
  if (transposed) std::swap(rows, columns);
  Operand operand{.pattern = pattern,
                  .rows = rows,
                  .columns = columns,
                  .ld = rows + problem.pad,
                  .batch = problem.batch,
                  .single = problem.single};
  for (std::uint64_t reach = 1; reach < rows; reach *= 4) operand.damping /= 2;
  if (pattern == Pattern::triangular || pattern == Pattern::definite) {
    operand.upper = problem.upper;
    operand.unit = problem.unit;
  }
  return operand;
}

Operands random_operands(const Problem& p) {
  const auto square = [&](Pattern pattern) { return make_operand(p, pattern, p.n, p.n); };
  if (p.is_lu()) return {.x = make_operand(p, Pattern::general, p.m, p.n)};
  if (p.is(Routine::potrf)) return {.x = square(Pattern::definite)};
  if (p.is(Routine::matinv)) return {.a = square(Pattern::general), .x = square(Pattern::unset)};
  if (p.is(Routine::getri)) return {.a = square(Pattern::lu_factors), .x = square(Pattern::unset)};
  if (p.is_solve()) {
    return {.a = square(p.takes_pivots() ? Pattern::lu_factors : Pattern::triangular),
            .x = make_operand(p, Pattern::columns, p.n, p.rhs, p.right)};
  }
  return {.a = make_operand(p, Pattern::general, p.m, p.k, p.transpose_a),
          .b = make_operand(p, Pattern::columns, p.k, p.n, p.transpose_b),
          .x = make_operand(p, p.beta == 0 ? Pattern::unset : Pattern::columns, p.m, p.n)};
}

Operand& injected_operand(const Problem& problem, Operands& operands) {
  if (problem.is_factorisation()) return operands.x;
  if (problem.data != Data::subnormal) return operands.a;
  return problem.is(Routine::gemm) ? operands.b : operands.x;
}

}  // namespace

Operands Problem::operands(Seed seed) const {
  auto all = random_operands(*this);
  all.a.seed = random_bits(seed, 0);
  all.b.seed = random_bits(seed, 1);
  all.x.seed = random_bits(seed, 2);
  injected_operand(*this, all).data = data;
  return all;
}

std::uint64_t Problem::infos() const {
  if (has_member_info()) return batch;
  return is(Routine::potrs) ? 1 : 0;
}

double Problem::member_flops() const {
  const auto rows = static_cast<double>(m);
  const auto order = static_cast<double>(n);
  const auto inner = static_cast<double>(k);
  const double product = rows * order * inner;
  if (is_lu()) return 2 * product - (rows + order) * inner * inner + 2 * inner * inner * inner / 3;
  if (is_solve()) return (is(Routine::trsm) ? 1 : 2) * order * order * static_cast<double>(rhs);
  if (is(Routine::potrf)) return product / 3;
  return is(Routine::getri) ? 4 * product / 3 : 2 * product;
}

std::uint64_t Problem::member_cost() const {
  constexpr double cost_of_a_call = 64;
  constexpr double enough_for_a_thread = 0x1p20;
  const auto all = operands();
  const auto scalars = static_cast<double>(all.a.stride() + all.b.stride() + all.x.stride());
  return static_cast<std::uint64_t>(std::min(cost_of_a_call + scalars + member_flops() / 8, enough_for_a_thread));
}

}  // namespace gpuqual::dense
