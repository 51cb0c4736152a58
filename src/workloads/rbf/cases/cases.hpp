#pragma once

#include <memory>

#include "gpuqual/workload.hpp"
#include "workloads/rbf/cases/request.hpp"
#include "workloads/rbf/reference/scene.hpp"

namespace gpuqual::rbf::testbed {

/// What every case shares: seeded nodes and points.
class SceneCase : public Case {
 public:
  SceneCase(Request request, Description description);

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;
  void release() override { scene_.reset(); }

 protected:
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Problem& problem() const { return request_.problem; }
  [[nodiscard]] Place place() const { return request_.on_gpu ? Place::device : Place::host; }
  [[nodiscard]] const double* nodes() const { return nodes_->as<double>(); }
  [[nodiscard]] const double* points() const { return points_->as<double>(); }
  /// The last one is kept, since filling and verifying both need it.
  Scene& scene(Seed seed);

 private:
  Request request_;
  Description description_;
  Buffer* nodes_ = nullptr;
  Buffer* points_ = nullptr;
  std::unique_ptr<Scene> scene_;
};

/// A case that keeps the stencils of all its points.
class StoredCase : public SceneCase {
 public:
  using SceneCase::SceneCase;

  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;
  Verification verify(Seed seed, Stream stream) override;

 protected:
  [[nodiscard]] Stencils stencils() const;

 private:
  // Null where the kind has no such array.
  Buffer* neighbours_ = nullptr;
  Buffer* weights_ = nullptr;
  Buffer* multipliers_ = nullptr;
  Buffer* status_ = nullptr;
};

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description);
std::unique_ptr<Case> make_gpu_case(const Request& request, const Description& description);
std::unique_ptr<Case> make_stream_case(const Request& request, const Description& description);

}  // namespace gpuqual::rbf::testbed
