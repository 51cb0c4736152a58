#include "report/exports.hpp"
#include "report/junit_suite.hpp"

namespace gpuqual {

std::string junit_xml(const CaseResults& cases, const VerdictText& verdict) {
  using Result = JunitSuite::Result;
  JunitSuite suite("gpuqual", verdict);
  for (const auto& one : cases) {
    if (one.bad()) {
      const auto result = one.outcome == Outcome::failed ? Result::failure : Result::error;
      suite.add(one.family, one.id, result, one.reason, one.repeat);
    } else if (one.outcome == Outcome::known) {
      suite.add(one.family, one.id, Result::skipped, "known failure: " + one.reason);
    } else {
      suite.add(one.family, one.id, one.outcome == Outcome::passed ? Result::passed : Result::skipped,
                one.outcome ? one.reason : "not run");
    }
  }
  return suite.text();
}

}  // namespace gpuqual
