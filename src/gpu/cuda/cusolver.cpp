#include "gpuqual/cusolver.hpp"

#include <string>

#include "gpu/vendor_library.hpp"
#include "gpuqual/cublas.hpp"

namespace gpuqual {
namespace {

Cusolver load_cusolver() {
  cublas();  // Load cuBLAS first, so that cuSOLVER binds to the copy under test and not to one in its own directory.
  const auto library = load_library_under_test("cusolver", CUSOLVER_VER_MAJOR);
  Cusolver table{};
  library.bind(table.get_property, "cusolverGetProperty");
  library.bind(table.create, "cusolverDnCreate");
  library.bind(table.destroy, "cusolverDnDestroy");
  library.bind(table.set_stream, "cusolverDnSetStream");
  library.bind(table.spotrf_batched, "cusolverDnSpotrfBatched");
  library.bind(table.dpotrf_batched, "cusolverDnDpotrfBatched");
  library.bind(table.spotrs_batched, "cusolverDnSpotrsBatched");
  library.bind(table.dpotrs_batched, "cusolverDnDpotrsBatched");
  library.bind(table.xgetrf_buffer_size, "cusolverDnXgetrf_bufferSize");
  library.bind(table.xgetrf, "cusolverDnXgetrf");
  library.bind(table.create_params, "cusolverDnCreateParams");
  library.bind(table.destroy_params, "cusolverDnDestroyParams");
  return table;
}

[[maybe_unused]] const bool cusolver_registered = register_vendor_library<cusolver>("cusolver", CUSOLVER_VER_MAJOR);

std::string status_name(cusolverStatus_t status) {
  return status_text(status, "cuSOLVER", "CUSOLVER_STATUS_",
                     {{0, "SUCCESS"},
                      {1, "NOT_INITIALIZED"},
                      {2, "ALLOC_FAILED"},
                      {3, "INVALID_VALUE"},
                      {4, "ARCH_MISMATCH"},
                      {5, "MAPPING_ERROR"},
                      {6, "EXECUTION_FAILED"},
                      {7, "INTERNAL_ERROR"},
                      {8, "MATRIX_TYPE_NOT_SUPPORTED"},
                      {9, "NOT_SUPPORTED"},
                      {10, "ZERO_PIVOT"}});
}

}  // namespace

const Cusolver& cusolver() {
  static const Cusolver table = load_cusolver();
  return table;
}

void check(cusolverStatus_t status, std::string_view doing, std::source_location where) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw_call_failure(doing, status_name(status), where);
}

CusolverHandle::CusolverHandle() { check(cusolver().create(&handle_), "creating a cuSOLVER handle"); }

// The status is ignored: a handle that could not be destroyed is reported as a leak.
// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already loaded the library.
CusolverHandle::~CusolverHandle() { cusolver().destroy(handle_); }

void CusolverHandle::use(cudaStream_t stream) {
  if (stream == stream_) return;
  check(cusolver().set_stream(handle_, stream), "setting cuSOLVER's stream");
  stream_ = stream;
}

}  // namespace gpuqual
