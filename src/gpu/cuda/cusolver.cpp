#include "gpuqual/cusolver.hpp"

#include <array>
#include <string>

#include "gpu/vendor_library.hpp"
#include "gpuqual/cublas.hpp"

namespace gpuqual {
namespace {

Cusolver load_cusolver() {
  cublas();  // First, so that cuSOLVER binds to the cuBLAS under test and not to another that lies beside it.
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

/// By number, since the library that is loaded may return a value that this build's header lacks.
std::string status_name(cusolverStatus_t status) {
  constexpr std::array names{"SUCCESS",          "NOT_INITIALIZED", "ALLOC_FAILED",
                             "INVALID_VALUE",    "ARCH_MISMATCH",   "MAPPING_ERROR",
                             "EXECUTION_FAILED", "INTERNAL_ERROR",  "MATRIX_TYPE_NOT_SUPPORTED",
                             "NOT_SUPPORTED",    "ZERO_PIVOT"};
  const auto number = static_cast<std::size_t>(status);
  return number < names.size() ? fmt::format("CUSOLVER_STATUS_{}", names.at(number))
                               : fmt::format("cuSOLVER status {}", number);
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

// A handle that could not be destroyed shows as a leak.
CusolverHandle::~CusolverHandle() { cusolver().destroy(handle_); }

void CusolverHandle::use(cudaStream_t stream) {
  if (stream == stream_) return;
  check(cusolver().set_stream(handle_, stream), "setting cuSOLVER's stream");
  stream_ = stream;
}

}  // namespace gpuqual
