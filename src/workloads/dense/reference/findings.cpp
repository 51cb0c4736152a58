#include "workloads/dense/reference/findings.hpp"

#include <algorithm>
#include <string>

namespace gpuqual::dense {

bool Findings::within_limits() const {
  return overwritten + wrong_info + not_finite + nan_lost + bad_pivots == 0 && ratio <= ratio_limit &&
         residual <= residual_limit && lapack <= ratio_limit;
}

void Findings::merge(const Findings& other) {
  overwritten += other.overwritten;
  wrong_info += other.wrong_info;
  not_finite += other.not_finite;
  nan_lost += other.nan_lost;
  bad_pivots += other.bad_pivots;
  bystanders += other.bystanders;
  ratio = std::max(ratio, other.ratio);
  residual = std::max(residual, other.residual);
  lapack = std::max(lapack, other.lapack);
  compared += other.compared;
  if (other.first_wrong && (!first_wrong || other.first_wrong < first_wrong)) first_wrong = other.first_wrong;
}

Verification Findings::verification(const Problem& problem) const {
  Verification result{.checks = {{.metric = "ratio", .value = ratio, .limit = ratio_limit},
                                 {.metric = "residual", .value = residual, .limit = residual_limit}}};
  if (compared > 0) result.checks.push_back({.metric = "lapack", .value = lapack, .limit = ratio_limit});
  const auto add_count = [&](const char* metric, std::uint64_t count, bool applies) {
    if (applies || count > 0) result.checks.push_back({.metric = metric, .value = static_cast<double>(count)});
  };
  add_count("not_finite", not_finite, true);
  add_count("nan_lost", nan_lost, problem.data == Data::nan || problem.data == Data::nan_example);
  add_count("wrong_info", wrong_info, problem.infos() > 0);
  add_count("bad_pivots", bad_pivots, problem.is_lu());
  add_count("overwritten", overwritten, problem.pad > 0 || problem.is(Routine::potrs));
  // So that a known fault with special data cannot excuse the same symptom in an ordinary member.
  add_count("bystanders", bystanders, problem.data != Data::random);
  if (!problem.is(Routine::gemm)) result.observations["compared_with_lapack"] = std::to_string(compared);
  if (first_wrong) result.observations["first_wrong_member"] = std::to_string(*first_wrong);
  return result;
}

}  // namespace gpuqual::dense
