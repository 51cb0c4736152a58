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

[[maybe_unused]] const bool cublas_registered = register_vendor_library<cublas>("cublas", CUBLAS_VER_MAJOR);

std::string status_name(cublasStatus_t status) {
  return status_text(status, "cuBLAS", "CUBLAS_STATUS_",
                     {{1, "NOT_INITIALIZED"},
                      {3, "ALLOC_FAILED"},
                      {7, "INVALID_VALUE"},
                      {8, "ARCH_MISMATCH"},
                      {11, "MAPPING_ERROR"},
                      {13, "EXECUTION_FAILED"},
                      {14, "INTERNAL_ERROR"},
                      {15, "NOT_SUPPORTED"}});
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

// The status is ignored: a handle that could not be destroyed is reported as a leak.
// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already loaded the library.
CublasHandle::~CublasHandle() { cublas().destroy(handle_); }

void CublasHandle::use(cudaStream_t stream) {
  if (stream == stream_) return;
  check(cublas().set_stream(handle_, stream), "setting cuBLAS's stream");
  stream_ = stream;
}

}  // namespace gpuqual
