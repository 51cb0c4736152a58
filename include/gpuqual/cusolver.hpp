#pragma once

#include <cusolverDn.h>

#include <source_location>
#include <string_view>

namespace gpuqual {

/// The functions of the cuSOLVER under test. Call cuSOLVER only through this table: a program that links cuSOLVER would
/// keep using that copy, whatever `--toolkit` says.
struct Cusolver {
  decltype(&cusolverGetProperty) get_property;
  decltype(&cusolverDnCreate) create;
  decltype(&cusolverDnDestroy) destroy;
  decltype(&cusolverDnSetStream) set_stream;
  decltype(&cusolverDnSpotrfBatched) spotrf_batched;
  decltype(&cusolverDnDpotrfBatched) dpotrf_batched;
  decltype(&cusolverDnSpotrsBatched) spotrs_batched;
  decltype(&cusolverDnDpotrsBatched) dpotrs_batched;
  decltype(&cusolverDnXgetrf_bufferSize) xgetrf_buffer_size;
  decltype(&cusolverDnXgetrf) xgetrf;
  decltype(&cusolverDnCreateParams) create_params;
  decltype(&cusolverDnDestroyParams) destroy_params;
};

/// Returns the table, loading cuSOLVER on first use. Throws Error if it cannot be loaded.
const Cusolver& cusolver();

/// Throws Error unless `status` is success. The message reads "`doing` failed", followed by the status.
void check(cusolverStatus_t status, std::string_view doing,
           std::source_location where = std::source_location::current());

/// Owns a handle from `cusolverDnCreate`.
class CusolverHandle {
 public:
  CusolverHandle();
  ~CusolverHandle();
  CusolverHandle(const CusolverHandle&) = delete;
  CusolverHandle& operator=(const CusolverHandle&) = delete;

  [[nodiscard]] cusolverDnHandle_t get() const { return handle_; }
  /// Makes later calls with this handle run on `stream`. Does nothing if the handle already uses that stream.
  void use(cudaStream_t stream);

 private:
  cusolverDnHandle_t handle_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

}  // namespace gpuqual
