// This library is a stand-in for cuFFT that forwards to the real one and injects a fault. Only gpuqual calls it, so its
// own errors are thrown as Error, whose message becomes the case's reason. cuFFT's statuses are returned unchanged.

#include <cufft.h>

#include <map>
#include <mutex>

#include "correctness/injected_cufft/faulty_plan.hpp"
#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"
#include "util/text.hpp"

/// This symbol distinguishes the stand-in, and any copy of it, from a real cuFFT.
extern "C" [[gnu::visibility("default")]] void gpuqual_injected_cufft() {}

namespace gpuqual::injected {
namespace {

// Both libraries are loaded with RTLD_LOCAL, so neither one's functions interpose on the other's.
Cufft load_real_cufft() {
  const auto file = environment("GPUQUAL_REAL_CUFFT");
  const auto library = file.empty() ? load_default_library("cufft", CUFFT_VER_MAJOR) : SharedLibrary(file);
  if (library.optional<void (*)()>("gpuqual_injected_cufft") != nullptr) {
    throw Error(
        "the stand-in for cuFFT would forward to itself. Set GPUQUAL_REAL_CUFFT to the full path of a real one.");
  }
  return bind_cufft(library);
}

/// Returns the library that calls are forwarded to: the file that GPUQUAL_REAL_CUFFT names, or else the default cuFFT.
const Cufft& real_cufft() {
  static const Cufft table = load_real_cufft();
  return table;
}

class Plans {
 public:
  void add(cufftHandle handle, const Settings& settings) {
    const std::scoped_lock lock(mutex_);
    plans_.insert_or_assign(handle, FaultyPlan(settings));
  }
  void remove(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    plans_.erase(handle);
  }
  /// Returns null for a handle that is not in use.
  FaultyPlan* find(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = plans_.find(handle);
    return found == plans_.end() ? nullptr : &found->second;
  }

 private:
  std::mutex mutex_;
  std::map<cufftHandle, FaultyPlan> plans_;
};

Plans& plans() {
  static Plans all;
  return all;
}

fft::Transform transform_of(cufftType type, int rank, const long long* sizes, long long batch) {
  const bool single = type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R;
  fft::Transform transform{.precision = single ? Precision::f32 : Precision::f64,
                           .shape = {sizes, sizes + rank},
                           .batch = static_cast<std::uint64_t>(batch)};
  if (type == CUFFT_R2C || type == CUFFT_D2Z) transform.kind = fft::Kind::r2c;
  if (type == CUFFT_C2R || type == CUFFT_Z2D) transform.kind = fft::Kind::c2r;
  return transform;
}

template <class Function, class In, class Out, class... Direction>
cufftResult execute(Function Cufft::* function, cufftHandle handle, In* input, Out* output, Direction... direction) {
  auto* plan = plans().find(handle);
  if (plan == nullptr) return CUFFT_INVALID_PLAN;
  return plan->execute(input, output, [&] { return (real_cufft().*function)(handle, input, output, direction...); });
}

}  // namespace
}  // namespace gpuqual::injected

using gpuqual::Cufft;
using gpuqual::injected::execute;
using gpuqual::injected::plans;
using gpuqual::injected::real_cufft;

// cufft.h declares these functions with C linkage and default visibility. The parameters have the same names as there.

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  try {
    return real_cufft().get_property(type, value);
  } catch (const gpuqual::Error&) {
    // This is called outside any case, so the first plan reports the error instead.
    return CUFFT_SETUP_FAILED;
  }
}

cufftResult cufftCreate(cufftHandle* handle) {
  static const auto settings = gpuqual::injected::read_settings();
  const auto status = real_cufft().create(handle);
  if (status == CUFFT_SUCCESS) plans().add(*handle, settings);
  return status;
}

cufftResult cufftDestroy(cufftHandle plan) {
  plans().remove(plan);
  return real_cufft().destroy(plan);
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  auto* faulty = plans().find(plan);
  if (faulty == nullptr) return CUFFT_INVALID_PLAN;
  if (faulty->ignores_stream()) return CUFFT_SUCCESS;
  const auto status = real_cufft().set_stream(plan, stream);
  if (status == CUFFT_SUCCESS) faulty->set_stream(stream);
  return status;
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, long long* onembed, long long ostride, long long odist, cufftType type,
                                long long batch, size_t* workSize) {
  auto* faulty = plans().find(plan);
  if (faulty == nullptr) return CUFFT_INVALID_PLAN;
  if (n == nullptr || rank < 1) return CUFFT_INVALID_VALUE;
  if (inembed != nullptr || onembed != nullptr) {
    throw gpuqual::Error("the stand-in for cuFFT knows only the default layout, and this plan has embeddings");
  }
  return faulty->make(gpuqual::injected::transform_of(type, rank, n, batch), workSize, [&](long long real_batch) {
    return real_cufft().make_plan_many64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                                         real_batch, workSize);
  });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* idata, cufftComplex* odata, int direction) {
  return execute(&Cufft::exec_c2c, plan, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* idata, cufftComplex* odata) {
  return execute(&Cufft::exec_r2c, plan, idata, odata);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* idata, cufftReal* odata) {
  return execute(&Cufft::exec_c2r, plan, idata, odata);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleComplex* odata, int direction) {
  return execute(&Cufft::exec_z2z, plan, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* idata, cufftDoubleComplex* odata) {
  return execute(&Cufft::exec_d2z, plan, idata, odata);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleReal* odata) {
  return execute(&Cufft::exec_z2d, plan, idata, odata);
}
