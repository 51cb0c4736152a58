#include "gpuqual/cublas.hpp"

#include <string>

#include "gpu/vendor_library.hpp"

namespace gpuqual {
namespace {

Cublas load_cublas() {
  const auto library = load_library_under_test("cublas", CUBLAS_VER_MAJOR);
  Cublas table{};
  library.bind(table.get_property, "cublasGetProperty");
  library.bind(table.create, "cublasCreate_v2");
  library.bind(table.destroy, "cublasDestroy_v2");
  library.bind(table.set_stream, "cublasSetStream_v2");
  library.bind(table.sgetrf_batched, "cublasSgetrfBatched");
  library.bind(table.dgetrf_batched, "cublasDgetrfBatched");
  library.bind(table.sgetrs_batched, "cublasSgetrsBatched");
  library.bind(table.dgetrs_batched, "cublasDgetrsBatched");
  library.bind(table.sgetri_batched, "cublasSgetriBatched");
  library.bind(table.dgetri_batched, "cublasDgetriBatched");
  library.bind(table.smatinv_batched, "cublasSmatinvBatched");
  library.bind(table.dmatinv_batched, "cublasDmatinvBatched");
  library.bind(table.sgemm_batched, "cublasSgemmBatched");
  library.bind(table.dgemm_batched, "cublasDgemmBatched");
  library.bind(table.strsm_batched, "cublasStrsmBatched");
  library.bind(table.dtrsm_batched, "cublasDtrsmBatched");
  library.bind(table.sgemm_strided_batched, "cublasSgemmStridedBatched");
  library.bind(table.dgemm_strided_batched, "cublasDgemmStridedBatched");
  return table;
}

std::string status_name(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return "CUBLAS_STATUS_NOT_INITIALIZED";
    case CUBLAS_STATUS_ALLOC_FAILED:
      return "CUBLAS_STATUS_ALLOC_FAILED";
    case CUBLAS_STATUS_INVALID_VALUE:
      return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_ARCH_MISMATCH:
      return "CUBLAS_STATUS_ARCH_MISMATCH";
    case CUBLAS_STATUS_MAPPING_ERROR:
      return "CUBLAS_STATUS_MAPPING_ERROR";
    case CUBLAS_STATUS_EXECUTION_FAILED:
      return "CUBLAS_STATUS_EXECUTION_FAILED";
    case CUBLAS_STATUS_INTERNAL_ERROR:
      return "CUBLAS_STATUS_INTERNAL_ERROR";
    case CUBLAS_STATUS_NOT_SUPPORTED:
      return "CUBLAS_STATUS_NOT_SUPPORTED";
    default:
      return fmt::format("cuBLAS status {}", static_cast<int>(status));
  }
}

}  // namespace

const Cublas& cublas() {
  static const Cublas table = load_cublas();
  return table;
}

void check(cublasStatus_t status, std::string_view doing, std::source_location where) {
  if (status != CUBLAS_STATUS_SUCCESS) throw_call_failure(doing, status_name(status), where);
}

CublasHandle::CublasHandle() { check(cublas().create(&handle_), "creating a cuBLAS handle"); }

// A handle that could not be destroyed shows as a leak.
CublasHandle::~CublasHandle() { cublas().destroy(handle_); }

void CublasHandle::use(cudaStream_t stream) {
  if (stream == stream_) return;
  check(cublas().set_stream(handle_, stream), "setting cuBLAS's stream");
  stream_ = stream;
}

}  // namespace gpuqual
