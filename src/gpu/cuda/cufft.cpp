#include "gpuqual/cufft.hpp"

#include <array>
#include <string>

#include "gpu/call_failure.hpp"
#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/cuda/cufft_table.hpp"
#include "gpu/vendor_library.hpp"

namespace gpuqual {
namespace {

/// cuFFT's major version is one less than that of its CUDA release, which its helpers have.
std::optional<SharedLibrary> helper_of(const SharedLibrary& library, std::string_view name) {
  const auto get_property = library.optional<decltype(&cufftGetProperty)>("cufftGetProperty");
  int major = 0;
  if (get_property == nullptr || get_property(MAJOR_VERSION, &major) != CUFFT_SUCCESS) return std::nullopt;
  return load_helper(name, major + 1, library);
}

SharedLibrary load_cufft() {
  auto library = load_library_under_test("cufft", CUFFT_VER_MAJOR);
  // cuFFT opens these while it plans, and would take whichever copies the loader finds first.
  for (const auto* name : {"nvJitLink", "nvrtc"}) helper_of(library, name);
  return library;
}

}  // namespace

// By number, since the library that is loaded may return a value that this build's header lacks.
std::string status_name(cufftResult status) {
  constexpr std::array names{"SUCCESS",
                             "INVALID_PLAN",
                             "ALLOC_FAILED",
                             "INVALID_TYPE",
                             "INVALID_VALUE",
                             "INTERNAL_ERROR",
                             "EXEC_FAILED",
                             "SETUP_FAILED",
                             "INVALID_SIZE",
                             "UNALIGNED_DATA",
                             "INCOMPLETE_PARAMETER_LIST",
                             "INVALID_DEVICE",
                             "PARSE_ERROR",
                             "NO_WORKSPACE",
                             "NOT_IMPLEMENTED",
                             "LICENSE_ERROR",
                             "NOT_SUPPORTED",
                             "MISSING_DEPENDENCY",
                             "NVRTC_FAILURE",
                             "NVJITLINK_FAILURE",
                             "NVSHMEM_FAILURE"};
  const auto number = static_cast<std::size_t>(status);
  return number < names.size() ? fmt::format("CUFFT_{}", names.at(number)) : fmt::format("cuFFT status {}", number);
}

Cufft bind_cufft(const SharedLibrary& library) {
  Cufft table{};
  library.bind(table.get_property, "cufftGetProperty");
  library.bind(table.create, "cufftCreate");
  library.bind(table.destroy, "cufftDestroy");
  library.bind(table.set_stream, "cufftSetStream");
  library.bind(table.make_plan_many64, "cufftMakePlanMany64");
  library.bind(table.exec_c2c, "cufftExecC2C");
  library.bind(table.exec_r2c, "cufftExecR2C");
  library.bind(table.exec_c2r, "cufftExecC2R");
  library.bind(table.exec_z2z, "cufftExecZ2Z");
  library.bind(table.exec_d2z, "cufftExecD2Z");
  library.bind(table.exec_z2d, "cufftExecZ2D");
  return table;
}

const SharedLibrary& cufft_library() {
  static const auto library = load_cufft();
  return library;
}

std::optional<SharedLibrary> cufft_helper(std::string_view name) { return helper_of(cufft_library(), name); }

const Cufft& cufft() {
  static const Cufft table = bind_cufft(cufft_library());
  return table;
}

void check(cufftResult status, std::string_view doing, std::source_location where) {
  if (status != CUFFT_SUCCESS) throw_call_failure(doing, status_name(status), where);
}

CufftHandle::CufftHandle() { check(cufft().create(&handle_), "creating a cuFFT plan"); }

// A plan that could not be destroyed shows as a leak.
CufftHandle::~CufftHandle() { cufft().destroy(handle_); }

}  // namespace gpuqual
