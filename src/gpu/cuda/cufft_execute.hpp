#pragma once

#include "gpuqual/cufft.hpp"

namespace gpuqual {

/// The array types are those that `function` takes.
template <class In, class Out, class... Direction>
cufftResult call_with_arrays(cufftResult (*function)(cufftHandle, In*, Out*, Direction...), cufftHandle plan,
                             void* input, void* output, Direction... direction) {
  return function(plan, static_cast<In*>(input), static_cast<Out*>(output), direction...);
}

/// By the function for that type of plan. Only a complex one has a direction.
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
