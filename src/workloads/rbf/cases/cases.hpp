#pragma once

#include <array>
#include <memory>
#include <utility>

#include "gpuqual/workload.hpp"
#include "workloads/rbf/reference/verify.hpp"

namespace gpuqual::rbf::testbed {

enum class Kind : std::uint8_t { search, solve, job, stream };

/// A parsed case id.
struct Request {
  Kind kind = Kind::job;
  Geometry geometry;
  Problem problem;
  bool on_gpu = true;

  [[nodiscard]] Outputs outputs() const { return {.neighbours = kind != Kind::solve, .weights = kind != Kind::search}; }
  [[nodiscard]] ChunkLayout layout() const { return chunk_layout(problem, outputs()); }
  [[nodiscard]] std::uint64_t coordinate_bytes() const { return geometry.sides.size() * sizeof(double); }
};

/// The base of every rbf case, which allocates and fills the nodes and the points.
class DatasetCase : public Case {
 public:
  DatasetCase(Request request, Description description)
      : request_(std::move(request)), description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;
  void release() override { dataset_.reset(); }

 protected:
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Problem& problem() const { return request_.problem; }
  [[nodiscard]] Place place() const { return request_.on_gpu ? Place::device : Place::host; }
  [[nodiscard]] const double* nodes() const { return nodes_->as<double>(); }
  [[nodiscard]] const double* points() const { return points_->as<double>(); }
  /// Returns the inputs for a seed. The latest are cached, since `fill` and `verify` both need them.
  Dataset& dataset(Seed seed);

 private:
  Request request_;
  Description description_;
  Buffer* nodes_ = nullptr;
  Buffer* points_ = nullptr;
  std::unique_ptr<Dataset> dataset_;
};

/// A case that stores the stencils of all its points in buffers.
class StoredCase : public DatasetCase {
 public:
  using DatasetCase::DatasetCase;

  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;
  Verification verify(Seed seed, Stream stream) override;

 protected:
  [[nodiscard]] Stencils stencils() const;

 private:
  std::array<Buffer*, 4> arrays_{};  // In the order of `chunk_layout`. Those that the kind of case lacks are null.
};

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description);
std::unique_ptr<Case> make_gpu_case(const Request& request, const Description& description);

}  // namespace gpuqual::rbf::testbed
