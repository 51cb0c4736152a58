#include "workloads/fft/cases/cuda/cufft_case.hpp"

#include <fmt/format.h>

#include "gpu/cuda/cufft_extras.hpp"
#include "workloads/fft/cases/cuda/device_executor.hpp"
#include "workloads/fft/cases/support.hpp"

namespace gpuqual::fft {
namespace {

/// Throws Unsupported if the library refuses callbacks at a size for which its documentation promises none.
void require_callbacks_at_size(const Request& request) {
  if (request.transform.callback == Callback::none || has_callbacks_at_size(request.transform)) return;
  auto without_work_area = request;
  without_work_area.calling.caller_work = true;
  const auto status = CufftPlan(without_work_area).make();
  // Lack of memory is no answer. The case's own plan meets it again, and the harness then judges it.
  if (status == CUFFT_SUCCESS || status == CUFFT_ALLOC_FAILED) return;
  throw Unsupported(fmt::format("this cuFFT refuses callbacks at a size with the prime factor {}: planning gave {}",
                                request.transform.largest_prime_factor(), status_name(status)));
}

}  // namespace

void CufftCase::allocate(Buffers& buffers) {
  require_support(transform());
  require_callbacks_at_size({.transform = transform(), .calling = calling_});
  buffers_ = &buffers;
  TransformCase::allocate(buffers);
}

Plan CufftCase::plan(Stream /*stream*/) {
  auto& plan = plan_.emplace(Request{.transform = transform(), .calling = calling_});
  check(plan.make(), "planning the transform");
  if (calling_.caller_work) lend_work_area(plan);
  route_ = make_route(calling_.streaming, plan, input().address(), output().address());
  return {.reported_bytes = plan.work_bytes()};
}

// Of just the size that was asked for, so that the guard bands show whether that is enough.
void CufftCase::lend_work_area(const CufftPlan& plan) {
  if (work_area_ == nullptr) work_area_ = &buffers_->add("work area", Role::scratch, Place::device, plan.work_bytes());
  if (plan.work_bytes() > work_area_->size_bytes())
    throw Error("a second plan asked for more work area than the first");
  check(plan.set_work_area(work_area_->address()), "setting the work area");
}

void CufftCase::release() {
  route_ = nullptr;
  plan_.reset();
  TransformCase::release();
}

std::unique_ptr<Executor> CufftCase::make_site(Stream stream) const { return std::make_unique<DeviceExecutor>(stream); }

}  // namespace gpuqual::fft
