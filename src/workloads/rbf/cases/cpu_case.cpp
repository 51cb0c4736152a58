#include "workloads/rbf/cases/cases.hpp"
#include "workloads/rbf/cases/lapack_solver.hpp"

namespace gpuqual::rbf::testbed {
namespace {

class CpuCase final : public StoredCase {
 public:
  using StoredCase::StoredCase;

  void launch(Stream /*stream*/) override {
    const auto dimensions = request().geometry.sides.size();
    const Cloud from{.coordinates = nodes(), .count = problem().nodes, .dimensions = dimensions};
    const Cloud to{.coordinates = points(), .count = problem().points, .dimensions = dimensions};
    if (request().outputs().neighbours) {
      const auto point_at = [&](std::uint64_t index) { return to[index]; };
      find_rows(KdTree(from), point_at, to.count, static_cast<std::size_t>(problem().neighbours),
                stencils().neighbours);
    }
    if (request().outputs().weights) solve_with_lapack(problem(), from, to, stencils());
  }
};

}  // namespace

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description) {
  return std::make_unique<CpuCase>(request, description);
}

}  // namespace gpuqual::rbf::testbed
