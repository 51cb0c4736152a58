#include "workloads/dense/cases/read_problem.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace gpuqual::dense {
namespace {

const CaseId::Choices routine_names{"getrf", "getrs", "getri", "matinv", "gemm", "trsm", "potrf", "potrs", "xgetrf"};

void read_sizes(CaseId& id, Problem& problem) {
  problem.n = id.shape(1).front();
  problem.batch = id.count("batch", 1);
  problem.m = problem.is(Routine::gemm, Routine::xgetrf) ? id.count("m", problem.n) : problem.n;
  problem.k = problem.is(Routine::gemm) ? id.count("k", problem.n) : std::min(problem.m, problem.n);
  if (problem.is_solve()) problem.rhs = id.count("rhs", 1);
  problem.pad = id.count("pad", 0);
  id.exclude_from_seed("pad");
}

double read_factor(CaseId& id, const Problem& problem, const std::string& key, double fallback) {
  const double value = id.decimal(key, fallback);
  // The limits allow for no overflow, and for underflow only where it is planted.
  if (value != 0 && (std::abs(value) < 1e-6 || std::abs(value) > 1e6)) {
    id.refuse(key + " must be 0, or between 0.000001 and 1000000 in size");
  }
  return problem.single ? static_cast<float>(value) : value;
}

void read_variant(CaseId& id, Problem& problem) {
  if (problem.is(Routine::getrs, Routine::trsm)) problem.transpose_a = id.flag("trans");
  if (problem.is(Routine::trsm, Routine::potrf, Routine::potrs))
    problem.upper = id.choice("uplo", {"lower", "upper"}) == 1;
  if (problem.is(Routine::trsm, Routine::gemm)) problem.alpha = read_factor(id, problem, "alpha", 1);
  if (problem.is(Routine::trsm)) {
    problem.right = id.choice("side", {"left", "right"}) == 1;
    problem.unit = id.choice("diag", {"nonunit", "unit"}) == 1;
  }
  if (problem.is(Routine::gemm)) {
    problem.beta = read_factor(id, problem, "beta", 0);
    problem.transpose_a = id.flag("transa");
    problem.transpose_b = id.flag("transb");
    problem.strided = id.flag("strided");
    id.exclude_from_seed("strided");
  }
}

/// Empty if the routine has a right answer for the data.
std::string_view objection_to_data(const Problem& problem) {
  const auto is_lu_of = [&](std::uint64_t order) {
    return problem.is_lu() && problem.n == order && problem.m == order;
  };
  const auto data = problem.data;
  if (data == Data::nan_example && !is_lu_of(3)) return "data=nan_example is a matrix of size 3 for getrf or xgetrf";
  if (data == Data::subnormal_example && !is_lu_of(2)) {
    return "data=subnormal_example is a matrix of size 2 for getrf or xgetrf";
  }
  if (data == Data::singular && !problem.has_member_info()) {
    return "this routine does not report singular members. Use data=singular with a factorisation or an inverse.";
  }
  if (data == Data::subnormal && problem.is_inverse())
    return "the inverse of a matrix with a subnormal pivot overflows";
  if (data == Data::nan && problem.unit && problem.n == 1) return "a unit triangle of size 1 has no element to be NaN";
  if (data != Data::random && (problem.alpha != 1 || problem.beta != 0)) return "alpha and beta need random data";
  return {};
}

/// In floating point, since the product may not fit in 64 bits.
bool is_too_large(const Operand& operand) {
  return static_cast<double>(operand.ld) * static_cast<double>(operand.columns) * static_cast<double>(operand.batch) >
         static_cast<double>(CaseId::max_count);
}

}  // namespace

Problem read_problem(CaseId& id) {
  Problem problem{.routine = static_cast<Routine>(id.word("routine", routine_names)),
                  .single = id.word("precision", {"f32", "f64"}) == 0};
  read_sizes(id, problem);
  read_variant(id, problem);
  problem.data = static_cast<Data>(
      id.choice("data", {"random", "singular", "nan", "subnormal", "nan_example", "subnormal_example"}));
  if (const auto objection = objection_to_data(problem); !objection.empty()) id.refuse(objection);
  const auto operands = problem.operands();
  if (is_too_large(operands.a) || is_too_large(operands.b) || is_too_large(operands.x)) {
    id.refuse("the batch and the sizes multiply to more than 2^48 elements");
  }
  return problem;
}

std::string_view name_of(Routine routine) { return std::data(routine_names)[static_cast<std::size_t>(routine)]; }

}  // namespace gpuqual::dense
