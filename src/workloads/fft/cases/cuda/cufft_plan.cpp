#include "workloads/fft/cases/cuda/cufft_plan.hpp"

#include <string>
#include <utility>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/cuda/runtime.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual::fft {
namespace {

/// Only f32 and f64 have a `cufftType`. Plans for other precisions ignore this, and use `data_type`.
cufftType type_of(const Transform& transform) {
  const bool single = transform.precision == Precision::f32;
  if (transform.kind == Kind::r2c) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (transform.kind == Kind::c2r) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

cudaDataType data_type(const Transform& transform, std::uint64_t components) {
  const bool real = components == 1;
  if (transform.precision == Precision::f16) return real ? CUDA_R_16F : CUDA_C_16F;
  if (transform.precision == Precision::bf16) return real ? CUDA_R_16BF : CUDA_C_16BF;
  if (transform.precision == Precision::f32) return real ? CUDA_R_32F : CUDA_C_32F;
  if (transform.precision == Precision::f64) return real ? CUDA_R_64F : CUDA_C_64F;
  throw Error("cuFFT has no transforms of " + std::string(name_of(transform.precision)));
}

bool uses_xt(const Request& request) { return request.calling.planner == Planner::xt || request.transform.is_half(); }

/// The arguments of cuFFT's planners, in the integer type that the planner takes.
template <class Int>
struct Arguments {
  struct Spaced {
    Spaced(const Transform& transform, Side side) {
      if (!transform.layout) return;
      const auto spacing = transform.spacing(side);
      sizes.assign(spacing.embed.begin(), spacing.embed.end());
      stride = static_cast<Int>(spacing.stride);
      distance = static_cast<Int>(spacing.distance);
    }
    /// Null selects the default layout, and makes cuFFT ignore the stride and the distance.
    Int* embed() { return sizes.empty() ? nullptr : sizes.data(); }

    std::vector<Int> sizes;
    Int stride = 1;
    Int distance = 0;
  };

  explicit Arguments(const Transform& transform)
      : n(transform.shape.begin(), transform.shape.end()),
        in(transform, Side::input),
        out(transform, Side::output),
        type(type_of(transform)),
        batch(static_cast<Int>(transform.batch)) {}

  /// `handle` and `work` differ between the planners that create a handle and those that are given one.
  template <class Function, class Handle, class... Work>
  cufftResult plan_many(Function function, Handle handle, Work... work) {
    return function(handle, rank(), n.data(), in.embed(), in.stride, in.distance, out.embed(), out.stride, out.distance,
                    type, batch, work...);
  }

  template <class One, class Two, class Three, class Handle, class... Work>
  cufftResult plan_basic(One one, Two two, Three three, Handle handle, Work... work) {
    if (rank() == 1) return one(handle, n[0], type, batch, work...);
    return rank() == 2 ? two(handle, n[0], n[1], type, work...) : three(handle, n[0], n[1], n[2], type, work...);
  }

  [[nodiscard]] int rank() const { return static_cast<int>(n.size()); }

  std::vector<Int> n;
  Spaced in;
  Spaced out;
  cufftType type;
  Int batch;
};

}  // namespace

void require_support(const Transform& transform) {
  constexpr int first_with_bf16 = 80;
  if (transform.callback != Callback::none) Callbacks::require();
  if (transform.precision == Precision::bf16 && compute_capability() < first_with_bf16) {
    throw Unsupported("cuFFT needs a GPU of compute capability 8.0 for bf16");
  }
}

CufftPlan::CufftPlan(Request request) : request_(std::move(request)) {}

// The status is ignored, because a plan that could not be destroyed is reported as a leak.
CufftPlan::~CufftPlan() {
  if (owns_handle_) cufft().destroy(handle_);
}

cufftResult CufftPlan::make() {
  const auto& calling = request_.calling;
  const bool narrow = calling.planner == Planner::basic || calling.planner == Planner::many;
  if (narrow && !calling.caller_work && request_.transform.callback == Callback::none) return make_at_once();
  const auto status = create();
  return status == CUFFT_SUCCESS ? make_created() : status;
}

cufftResult CufftPlan::make_at_once() {
  const auto& extras = cufft_extras();
  Arguments<int> arguments(request_.transform);
  const auto status = request_.calling.planner == Planner::many
                          ? arguments.plan_many(extras.plan_many, &handle_)
                          : arguments.plan_basic(extras.plan_1d, extras.plan_2d, extras.plan_3d, &handle_);
  owns_handle_ = status == CUFFT_SUCCESS;
  return owns_handle_ ? extras.get_size(handle_, &work_bytes_) : status;
}

cufftResult CufftPlan::create() {
  auto status = cufft().create(&handle_);
  owns_handle_ = status == CUFFT_SUCCESS;
  if (status == CUFFT_SUCCESS && request_.calling.caller_work) status = cufft_extras().set_auto_allocation(handle_, 0);
  if (status != CUFFT_SUCCESS || request_.transform.callback == Callback::none) return status;
  return callbacks_.emplace().attach(handle_, request_.transform);
}

cufftResult CufftPlan::make_created() {
  const auto& transform = request_.transform;
  Arguments<long long> wide(transform);
  if (uses_xt(request_)) {
    return cufft_extras().xt_make_plan_many(
        handle_, wide.rank(), wide.n.data(), wide.in.embed(), wide.in.stride, wide.in.distance,
        data_type(transform, transform.input_components()), wide.out.embed(), wide.out.stride, wide.out.distance,
        data_type(transform, transform.output_components()), wide.batch, &work_bytes_, data_type(transform, 2));
  }
  if (request_.calling.planner == Planner::many64)
    return wide.plan_many(cufft().make_plan_many64, handle_, &work_bytes_);
  const auto& extras = cufft_extras();
  Arguments<int> narrow(transform);
  if (request_.calling.planner == Planner::many) return narrow.plan_many(extras.make_plan_many, handle_, &work_bytes_);
  return narrow.plan_basic(extras.make_plan_1d, extras.make_plan_2d, extras.make_plan_3d, handle_, &work_bytes_);
}

cufftResult CufftPlan::set_stream(cudaStream_t stream) const { return cufft().set_stream(handle_, stream); }

cufftResult CufftPlan::set_work_area(void* address) const { return cufft_extras().set_work_area(handle_, address); }

cufftResult CufftPlan::execute(void* input, void* output) const {
  const auto& transform = request_.transform;
  const int direction = transform.is_forward() ? CUFFT_FORWARD : CUFFT_INVERSE;
  if (uses_xt(request_)) return cufft_extras().xt_exec(handle_, input, output, direction);
  return execute_plan(handle_, type_of(transform), input, output, direction);
}

}  // namespace gpuqual::fft
