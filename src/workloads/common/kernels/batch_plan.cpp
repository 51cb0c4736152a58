#include "workloads/common/kernels/batch_plan.hpp"

#include <algorithm>

#include "gpu/cuda/cufft_extras.hpp"

namespace gpuqual {
namespace {

struct CufftTypes {
  Precision precision;
  cufftType c2c, r2c, c2r;
};

constexpr std::array cufft_types{CufftTypes{Precision::f32, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R},
                                 CufftTypes{Precision::f64, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};

cufftType type_of(const FftBatch& batch) {
  const auto* types = std::ranges::find(cufft_types, batch.precision, &CufftTypes::precision);
  if (types == cufft_types.end())
    throw UsageError("transforms of " + std::string(name_of(batch.precision)) + " are not supported");
  if (batch.kind == FftBatch::Kind::r2c) return types->r2c;
  return batch.kind == FftBatch::Kind::c2r ? types->c2r : types->c2c;
}

}  // namespace

BatchPlan::BatchPlan(const FftBatch& batch, WorkArea work_area)
    : type_(type_of(batch)), direction_(batch.kind == FftBatch::Kind::inverse ? CUFFT_INVERSE : CUFFT_FORWARD) {
  if (work_area == WorkArea::external) {
    check(cufft_extras().set_auto_allocation(handle_.get(), 0), "turning off a plan's own work area");
  }
  std::vector<long long> sizes(batch.shape.begin(), batch.shape.end());
  const auto count = static_cast<long long>(batch.count);
  // Null selects the default layout, and makes cuFFT ignore the stride and the distance.
  auto* embed = batch.interleaved ? sizes.data() : nullptr;
  const auto stride = batch.interleaved ? count : 1;
  check(cufft().make_plan_many64(handle_.get(), static_cast<int>(sizes.size()), sizes.data(), embed, stride, 1, embed,
                                 stride, 1, type_, count, &work_bytes_),
        "planning a batch of transforms");
}

void BatchPlan::set_work_area(void* work_area) const {
  if (work_bytes_ > 0) check(cufft_extras().set_work_area(handle_.get(), work_area), "setting a plan's work area");
}

void BatchPlan::execute(void* input, void* output, cudaStream_t stream) const {
  check(cufft().set_stream(handle_.get(), stream), "setting a plan's stream");
  check(execute_plan(handle_.get(), type_, input, output, direction_), "executing a batch of transforms");
}

}  // namespace gpuqual
