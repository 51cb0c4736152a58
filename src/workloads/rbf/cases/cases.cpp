#include "workloads/rbf/cases/cases.hpp"

#include "workloads/rbf/cases/lapack_solver.hpp"

namespace gpuqual::rbf::testbed {
namespace {

class CpuCase final : public StoredCase {
 public:
  using StoredCase::StoredCase;

  void launch(Stream /*stream*/) override {
    const auto dimensions = request().geometry.sides.size();
    const PointCloud from{.coordinates = nodes(), .count = problem().nodes, .dimensions = dimensions};
    const PointCloud to{.coordinates = points(), .count = problem().points, .dimensions = dimensions};
    if (request().outputs().neighbours) {
      const auto point_at = [&](std::uint64_t index) { return to[index]; };
      find_rows(KdTree(from), point_at, to.count, static_cast<std::size_t>(problem().neighbours),
                stencils().neighbours);
    }
    if (request().outputs().weights) solve_with_lapack(problem(), from, to, stencils());
  }
};

}  // namespace

void DatasetCase::allocate(Buffers& buffers) {
  nodes_ = &buffers.add("nodes", Role::input, place(), problem().nodes * request_.coordinate_bytes());
  points_ = &buffers.add("points", Role::input, place(), problem().points * request_.coordinate_bytes());
}

void DatasetCase::fill(Seed seed, Stream /*stream*/) {
  dataset(seed).write_nodes(*nodes_);
  dataset(seed).write_points(*points_);
}

Dataset& DatasetCase::dataset(Seed seed) {
  if (dataset_ && dataset_->seed() != seed) dataset_.reset();
  if (!dataset_) dataset_ = std::make_unique<Dataset>(request_.geometry, seed);
  return *dataset_;
}

void StoredCase::allocate(Buffers& buffers) {
  DatasetCase::allocate(buffers);
  constexpr std::array names{"neighbours", "weights", "multipliers", "status"};
  const auto row_bytes = request().layout().row_bytes;
  for (std::size_t array = 0; array < names.size(); ++array) {
    if (row_bytes[array] == 0) continue;
    const auto role = array == 0 && !request().outputs().neighbours ? Role::input : Role::output;
    arrays_[array] = &buffers.add(names[array], role, place(), problem().points * row_bytes[array]);
  }
}

void StoredCase::fill(Seed seed, Stream stream) {
  DatasetCase::fill(seed, stream);
  if (request().outputs().neighbours) return;
  dataset(seed).write_neighbours(*arrays_[0], static_cast<std::size_t>(problem().neighbours));
}

Verification StoredCase::verify(Seed seed, Stream /*stream*/) {
  Verifier verifier(problem(), dataset(seed), request().outputs());
  auto chunks = verifier.in_chunks();
  chunks.add(0, problem().points, arrays_);
  chunks.finish();
  return verifier.verification();
}

Stencils StoredCase::stencils() const {
  const auto at = [&](std::size_t array) { return arrays_[array] == nullptr ? nullptr : arrays_[array]->address(); };
  return {.neighbours = static_cast<std::int32_t*>(at(0)),
          .weights = static_cast<double*>(at(1)),
          .status = static_cast<Status*>(at(3)),
          .multipliers = static_cast<double*>(at(2))};
}

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description) {
  return std::make_unique<CpuCase>(request, description);
}

}  // namespace gpuqual::rbf::testbed
