#include "report/page.hpp"

#include "report/case_table.hpp"
#include "report/machine_table.hpp"

namespace gpuqual {

Page page_of(const Run& run, const std::vector<Figures>& cases, const Verdict& verdict) {
  constexpr std::size_t most_rows = 5000;
  constexpr std::size_t most_problems = 100;
  Page page{.title = "gpuqual run of " + run.started(),
            .verdict = verdict,
            .problems = problem_lists(cases, most_problems),
            .cases = case_table(cases, Detail::all, most_rows),
            .machine = machine_table(publishable(run.latest_machine()))};
  page.verdict.notes.push_back(verdict.fitness);
  return page;
}

}  // namespace gpuqual
