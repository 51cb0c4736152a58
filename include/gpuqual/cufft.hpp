#pragma once

#include <cufft.h>

#include <source_location>
#include <string_view>

namespace gpuqual {

/// The functions of the cuFFT under test. Call cuFFT only through this table: a program that links cuFFT would keep
/// using that copy, whatever `--toolkit` says.
struct Cufft {
  decltype(&cufftGetProperty) get_property;
  decltype(&cufftCreate) create;
  decltype(&cufftDestroy) destroy;
  decltype(&cufftSetStream) set_stream;
  decltype(&cufftMakePlanMany64) make_plan_many64;
  decltype(&cufftExecC2C) exec_c2c;
  decltype(&cufftExecR2C) exec_r2c;
  decltype(&cufftExecC2R) exec_c2r;
  decltype(&cufftExecZ2Z) exec_z2z;
  decltype(&cufftExecD2Z) exec_d2z;
  decltype(&cufftExecZ2D) exec_z2d;
};

/// Returns the table, loading cuFFT on first use. Throws Error if it cannot be loaded.
const Cufft& cufft();

/// Throws Error unless `status` is success. The message reads "`doing` failed", followed by the status.
void check(cufftResult status, std::string_view doing, std::source_location where = std::source_location::current());

/// Owns a handle from `cufftCreate`.
class CufftHandle {
 public:
  CufftHandle();
  ~CufftHandle();
  CufftHandle(const CufftHandle&) = delete;
  CufftHandle& operator=(const CufftHandle&) = delete;

  [[nodiscard]] cufftHandle get() const { return handle_; }

 private:
  cufftHandle handle_ = 0;
};

}  // namespace gpuqual
