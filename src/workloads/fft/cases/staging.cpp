#include "workloads/fft/cases/staging.hpp"

#include "workloads/common/cases/valid.hpp"

namespace gpuqual::fft {

Staging read_staging(CaseId& id, const Request& request) {
  // Ids keep their meaning, whatever becomes of the library's default.
  constexpr std::uint64_t default_budget_bytes = std::uint64_t{256} << 20U;
  const auto& transform = request.transform;
  if (transform.layout) id.refuse("impl=staged takes only the default layout");
  for (const auto* key : {"budget", "host"}) id.exclude_from_seed(key);
  const staged::Problem problem{.kind = static_cast<staged::Kind>(transform.kind),
                                .precision = static_cast<staged::Precision>(transform.precision),
                                .shape = transform.shape,
                                .batch = transform.batch,
                                .inplace = transform.inplace,
                                .inverse = transform.inverse,
                                .budget_bytes = id.count("budget", default_budget_bytes)};
  require_valid(id, problem);
  const bool pinned = id.choice("host", {"pinned", "pageable"}) == 0;
  return {.transform = transform, .problem = problem, .place = pinned ? Place::pinned_host : Place::host};
}

}  // namespace gpuqual::fft
