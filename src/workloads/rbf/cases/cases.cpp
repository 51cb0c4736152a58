#include "workloads/rbf/cases/cases.hpp"

#include <utility>

namespace gpuqual::rbf::testbed {
namespace {

template <class T>
T* address_of(const Buffer* buffer) {
  return buffer == nullptr ? nullptr : buffer->as<T>();
}

void read_rows(const Buffer* from, std::uint64_t row_bytes, const Chunk& chunk, void* to) {
  if (from != nullptr) from->read(chunk.first * row_bytes, {static_cast<std::byte*>(to), chunk.count * row_bytes});
}

}  // namespace

SceneCase::SceneCase(Request request, Description description)
    : request_(std::move(request)), description_(std::move(description)) {}

void SceneCase::allocate(Buffers& buffers) {
  nodes_ = &buffers.add("nodes", Role::input, place(), problem().nodes * request_.coordinate_bytes());
  points_ = &buffers.add("points", Role::input, place(), problem().points * request_.coordinate_bytes());
}

void SceneCase::fill(Seed seed, Stream /*stream*/) {
  scene(seed).write_nodes(*nodes_);
  scene(seed).write_points(*points_);
}

Scene& SceneCase::scene(Seed seed) {
  if (scene_ && scene_->seed() != seed) scene_.reset();
  if (!scene_) scene_ = std::make_unique<Scene>(request_.geometry, seed);
  return *scene_;
}

void StoredCase::allocate(Buffers& buffers) {
  SceneCase::allocate(buffers);
  const auto add = [&](const char* name, Role role, std::uint64_t row_bytes) {
    return row_bytes == 0 ? nullptr : &buffers.add(name, role, place(), problem().points * row_bytes);
  };
  const auto row = request().row();
  neighbours_ = add("neighbours", request().outputs().neighbours ? Role::output : Role::input, row.neighbours);
  weights_ = add("weights", Role::output, row.weights);
  multipliers_ = add("multipliers", Role::output, row.multipliers);
  status_ = add("status", Role::output, row.status);
}

void StoredCase::fill(Seed seed, Stream stream) {
  SceneCase::fill(seed, stream);
  if (request().outputs().neighbours) return;
  scene(seed).write_neighbours(*neighbours_, static_cast<std::size_t>(problem().neighbours));
}

Verification StoredCase::verify(Seed seed, Stream /*stream*/) {
  const auto row = request().row();
  ChunkedVerifier conveyor(problem(), scene(seed), request().outputs());
  conveyor.carry(0, problem().points, [&](const Chunk& chunk) {
    read_rows(neighbours_, row.neighbours, chunk, chunk.rows.neighbours);
    read_rows(weights_, row.weights, chunk, chunk.rows.weights);
    read_rows(multipliers_, row.multipliers, chunk, chunk.rows.multipliers);
    read_rows(status_, row.status, chunk, chunk.rows.status);
  });
  return conveyor.verdict();
}

Stencils StoredCase::stencils() const {
  return {.neighbours = address_of<std::int32_t>(neighbours_),
          .weights = address_of<double>(weights_),
          .status = address_of<Status>(status_),
          .multipliers = address_of<double>(multipliers_)};
}

}  // namespace gpuqual::rbf::testbed
