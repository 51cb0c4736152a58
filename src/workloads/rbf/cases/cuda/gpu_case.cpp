#include "workloads/rbf/cases/cases.hpp"
#include "workloads/rbf/cases/planned.hpp"

namespace gpuqual::rbf::testbed {
namespace {

template <class Library>
class GpuCase final : public Planned<Library, StoredCase> {
 public:
  using Planned<Library, StoredCase>::Planned;

  void launch(Stream stream) override { run(this->library(), stream); }

  Verification verify(Seed seed, Stream stream) override {
    return this->with_budget_check(StoredCase::verify(seed, stream));
  }

 private:
  void run(Search& search, Stream stream) {
    search.index(this->nodes(), stream);
    search.find(this->points(), this->problem().points, this->stencils().neighbours, stream);
  }

  void run(Solver& solver, Stream stream) {
    solver.solve(this->nodes(), this->points(), this->problem().points, this->stencils(), stream);
  }

  void run(ShapeFunctions& job, Stream stream) { job.compute(this->nodes(), this->points(), this->stencils(), stream); }
};

}  // namespace

std::unique_ptr<Case> make_gpu_case(const Request& request, const Description& description) {
  if (request.kind == Kind::search) return std::make_unique<GpuCase<Search>>(request, description);
  if (request.kind == Kind::solve) return std::make_unique<GpuCase<Solver>>(request, description);
  return std::make_unique<GpuCase<ShapeFunctions>>(request, description);
}

}  // namespace gpuqual::rbf::testbed
