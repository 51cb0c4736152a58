#pragma once

#include <cufftXt.h>

#include <optional>
#include <string>
#include <string_view>

#include "gpu/shared_library.hpp"
#include "gpuqual/cufft.hpp"

namespace gpuqual {

/// The cuFFT under test, loaded on first use.
const SharedLibrary& cufft_library();
/// Returns the "nvJitLink" or "nvrtc" that the cuFFT under test uses, or nothing if none matches its CUDA release.
std::optional<SharedLibrary> cufft_helper(std::string_view name);

/// Returns a name such as "CUFFT_EXEC_FAILED".
std::string status_name(cufftResult status);

/// More functions that every cuFFT has. They are bound separately from `Cufft`, so that a stub or wrapper of cuFFT has
/// to export them only if a case calls them.
struct CufftExtras {
  decltype(&cufftPlan1d) plan_1d;
  decltype(&cufftPlan2d) plan_2d;
  decltype(&cufftPlan3d) plan_3d;
  decltype(&cufftPlanMany) plan_many;
  decltype(&cufftMakePlan1d) make_plan_1d;
  decltype(&cufftMakePlan2d) make_plan_2d;
  decltype(&cufftMakePlan3d) make_plan_3d;
  decltype(&cufftMakePlanMany) make_plan_many;
  decltype(&cufftXtMakePlanMany) xt_make_plan_many;
  decltype(&cufftXtExec) xt_exec;
  decltype(&cufftGetSize) get_size;
  decltype(&cufftSetAutoAllocation) set_auto_allocation;
  decltype(&cufftSetWorkArea) set_work_area;
};

const CufftExtras& cufft_extras();

/// The type of `cufftXtSetJITCallback`, which older headers lack.
using SetLtoCallback = cufftResult (*)(cufftHandle plan, const char* symbol, const void* code, std::size_t code_bytes,
                                       cufftXtCallbackType type, void** caller_info);
/// Returns `cufftXtSetJITCallback`, or null if the cuFFT under test has no LTO callbacks.
SetLtoCallback cufft_set_lto_callback();

/// Looks up the functions of `Cufft` in `library`. Throws Error if one is missing.
Cufft bind_cufft(const SharedLibrary& library);

/// Calls a cufftExec function, casting the arrays to the pointer types that it takes.
template <class In, class Out, class... Direction>
cufftResult call_with_arrays(cufftResult (*function)(cufftHandle, In*, Out*, Direction...), cufftHandle plan,
                             void* input, void* output, Direction... direction) {
  return function(plan, static_cast<In*>(input), static_cast<Out*>(output), direction...);
}

/// Executes a plan with the cufftExec function for its type. `direction` applies only to C2C and Z2Z.
inline cufftResult execute_plan(cufftHandle plan, cufftType type, void* input, void* output, int direction) {
  const auto call = [&](auto function, auto... more) {
    return call_with_arrays(function, plan, input, output, more...);
  };
  const auto& library = cufft();
  switch (type) {
    case CUFFT_R2C:
      return call(library.exec_r2c);
    case CUFFT_D2Z:
      return call(library.exec_d2z);
    case CUFFT_C2R:
      return call(library.exec_c2r);
    case CUFFT_Z2D:
      return call(library.exec_z2d);
    case CUFFT_C2C:
      return call(library.exec_c2c, direction);
    default:
      return call(library.exec_z2z, direction);
  }
}

}  // namespace gpuqual
