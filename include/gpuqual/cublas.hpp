#pragma once

#include <cublas_v2.h>

#include <source_location>
#include <string_view>

namespace gpuqual {

/// The functions of the cuBLAS under test. Call cuBLAS only through this table: a program that links cuBLAS would keep
/// using that copy, whatever `--toolkit` says.
struct Cublas {
  decltype(&cublasGetProperty) get_property;
  decltype(&cublasCreate_v2) create;
  decltype(&cublasDestroy_v2) destroy;
  decltype(&cublasSetStream_v2) set_stream;
  decltype(&cublasSgetrfBatched) sgetrf_batched;
  decltype(&cublasDgetrfBatched) dgetrf_batched;
  decltype(&cublasSgetrsBatched) sgetrs_batched;
  decltype(&cublasDgetrsBatched) dgetrs_batched;
  decltype(&cublasSgetriBatched) sgetri_batched;
  decltype(&cublasDgetriBatched) dgetri_batched;
  decltype(&cublasSmatinvBatched) smatinv_batched;
  decltype(&cublasDmatinvBatched) dmatinv_batched;
  decltype(&cublasSgemmBatched) sgemm_batched;
  decltype(&cublasDgemmBatched) dgemm_batched;
  decltype(&cublasStrsmBatched) strsm_batched;
  decltype(&cublasDtrsmBatched) dtrsm_batched;
  decltype(&cublasSgemmStridedBatched) sgemm_strided_batched;
  decltype(&cublasDgemmStridedBatched) dgemm_strided_batched;
};

/// Returns the table, loading cuBLAS on first use. Throws Error if it cannot be loaded.
const Cublas& cublas();

/// Throws Error unless `status` is success. The message reads "`doing` failed", followed by the status.
void check(cublasStatus_t status, std::string_view doing, std::source_location where = std::source_location::current());

/// Owns a handle from `cublasCreate`.
class CublasHandle {
 public:
  CublasHandle();
  ~CublasHandle();
  CublasHandle(const CublasHandle&) = delete;
  CublasHandle& operator=(const CublasHandle&) = delete;

  [[nodiscard]] cublasHandle_t get() const { return handle_; }
  /// Makes later calls with this handle run on `stream`. Does nothing if the handle already uses that stream.
  void use(cudaStream_t stream);

 private:
  cublasHandle_t handle_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

}  // namespace gpuqual
