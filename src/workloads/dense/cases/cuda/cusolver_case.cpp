#include <algorithm>
#include <memory>
#include <vector>

#include "gpu/cuda/cuda_spaces.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/cusolver.hpp"
#include "workloads/dense/cases/cuda/device_case.hpp"
#include "workloads/dense/reference/pick.hpp"

namespace gpuqual::dense {
namespace {

template <class Real>
class CholeskyCase final : public DeviceCase {
 public:
  using DeviceCase::DeviceCase;

  Plan plan(Stream stream) override {
    handle_ = std::make_unique<CusolverHandle>();
    handle_->use(stream);
    return {};
  }

  void launch(Stream stream) override {
    handle_->use(stream);
    const auto on = arguments<Real>();
    if (problem().is(Routine::potrf)) {
      const auto call = pick<Real>(cusolver().spotrf_batched, cusolver().dpotrf_batched);
      check(call(handle_->get(), on.uplo, on.n, on.x, on.ldx, on.info, on.batch), "potrfBatched");
    } else {
      const auto call = pick<Real>(cusolver().spotrs_batched, cusolver().dpotrs_batched);
      check(call(handle_->get(), on.uplo, on.n, on.columns, on.a, on.lda, on.x, on.ldx, on.info, on.batch),
            "potrsBatched");
    }
  }

  void release() override { handle_.reset(); }

 private:
  std::unique_ptr<CusolverHandle> handle_;
};

/// Xgetrf takes one matrix, so a batch is a call for each member, all with one work area.
template <class Real>
class XgetrfCase final : public DeviceCase {
 public:
  using DeviceCase::DeviceCase;

  Plan plan(Stream stream) override {
    solver_ = std::make_unique<Solver>();
    solver_->handle.use(stream);
    cusolverDnParams_t params = nullptr;
    check(cusolver().create_params(&params), "creating cuSOLVER's parameters");
    solver_->params.reset(params);
    std::size_t host_bytes = 0;
    check(cusolver().xgetrf_buffer_size(solver_->handle.get(), params, m_, n_, type, arrays().x->address(), ld_, type,
                                        &solver_->device_bytes, &host_bytes),
          "sizing Xgetrf's work areas");
    solver_->device_work = allocate_device_block(std::max<std::size_t>(solver_->device_bytes, 1));
    solver_->host_work.resize(host_bytes);
    return {.reported_bytes = solver_->device_bytes};
  }

  // A solver may come to rely on the zeros that new memory often holds (pytorch/pytorch#192483).
  void fill(Seed seed, Stream stream) override {
    DeviceCase::fill(seed, stream);
    check(cudaMemsetAsync(solver_->device_work.get(), 0xff, solver_->device_bytes, stream), "poisoning the work area");
  }

  void launch(Stream stream) override {
    solver_->handle.use(stream);
    for (std::uint64_t member = 0; member < problem().batch; ++member) {
      check(cusolver().xgetrf(solver_->handle.get(), solver_->params.get(), m_, n_, type,
                              address_of<Real>(arrays().x) + member * operands().x.stride(), ld_,
                              address_of<std::int64_t>(arrays().pivots) + member * problem().pivots(), type,
                              solver_->device_work.get(), solver_->device_bytes, solver_->host_work.data(),
                              solver_->host_work.size(), address_of<int>(arrays().info) + member),
            "Xgetrf");
    }
  }

  void release() override { solver_.reset(); }

 private:
  struct DestroyParams {
    void operator()(cusolverDnParams_t params) const { cusolver().destroy_params(params); }
  };

  struct Solver {
    CusolverHandle handle;
    std::unique_ptr<cusolverDnParams, DestroyParams> params;
    Block device_work;
    std::size_t device_bytes = 0;
    std::vector<std::byte> host_work;
  };

  static constexpr cudaDataType type = pick<Real>(CUDA_R_32F, CUDA_R_64F);

  std::unique_ptr<Solver> solver_;
  std::int64_t m_ = static_cast<std::int64_t>(problem().m);
  std::int64_t n_ = static_cast<std::int64_t>(problem().n);
  std::int64_t ld_ = static_cast<std::int64_t>(operands().x.ld);
};

}  // namespace

std::unique_ptr<Case> make_cusolver_case(const Problem& problem, const Description& description) {
  if (problem.is(Routine::xgetrf)) return make_in_precision<XgetrfCase>(problem, description);
  return make_in_precision<CholeskyCase>(problem, description);
}

}  // namespace gpuqual::dense
