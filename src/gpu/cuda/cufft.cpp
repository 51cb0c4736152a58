#include "gpuqual/cufft.hpp"

#include <string>

#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/vendor_library.hpp"

namespace gpuqual {
namespace {

/// Loads a helper of cuFFT. Helpers have the major version of the CUDA release, which is cuFFT's plus one.
std::optional<SharedLibrary> helper_of(const SharedLibrary& library, std::string_view name) {
  const auto get_property = library.optional<decltype(&cufftGetProperty)>("cufftGetProperty");
  int major = 0;
  if (get_property == nullptr || get_property(MAJOR_VERSION, &major) != CUFFT_SUCCESS) return std::nullopt;
  return load_helper(name, major + 1, library);
}

SharedLibrary load_cufft() {
  auto library = load_library_under_test("cufft", CUFFT_VER_MAJOR);
  // Preload the helpers. cuFFT opens them while planning, and would otherwise get whichever copies the loader finds.
  for (const auto* name : find_nvidia_library("cufft")->helpers) helper_of(library, name);
  return library;
}

CufftExtras bind_extras(const SharedLibrary& library) {
  CufftExtras table{};
  library.bind(table.plan_1d, "cufftPlan1d");
  library.bind(table.plan_2d, "cufftPlan2d");
  library.bind(table.plan_3d, "cufftPlan3d");
  library.bind(table.plan_many, "cufftPlanMany");
  library.bind(table.make_plan_1d, "cufftMakePlan1d");
  library.bind(table.make_plan_2d, "cufftMakePlan2d");
  library.bind(table.make_plan_3d, "cufftMakePlan3d");
  library.bind(table.make_plan_many, "cufftMakePlanMany");
  library.bind(table.xt_make_plan_many, "cufftXtMakePlanMany");
  library.bind(table.xt_exec, "cufftXtExec");
  library.bind(table.get_size, "cufftGetSize");
  library.bind(table.set_auto_allocation, "cufftSetAutoAllocation");
  library.bind(table.set_work_area, "cufftSetWorkArea");
  return table;
}

[[maybe_unused]] const bool cufft_registered = register_vendor_library<cufft>("cufft", CUFFT_VER_MAJOR);

}  // namespace

std::string status_name(cufftResult status) {
  return status_text(status, "cuFFT", "CUFFT_",
                     {{0, "SUCCESS"},
                      {1, "INVALID_PLAN"},
                      {2, "ALLOC_FAILED"},
                      {3, "INVALID_TYPE"},
                      {4, "INVALID_VALUE"},
                      {5, "INTERNAL_ERROR"},
                      {6, "EXEC_FAILED"},
                      {7, "SETUP_FAILED"},
                      {8, "INVALID_SIZE"},
                      {9, "UNALIGNED_DATA"},
                      {10, "INCOMPLETE_PARAMETER_LIST"},
                      {11, "INVALID_DEVICE"},
                      {12, "PARSE_ERROR"},
                      {13, "NO_WORKSPACE"},
                      {14, "NOT_IMPLEMENTED"},
                      {15, "LICENSE_ERROR"},
                      {16, "NOT_SUPPORTED"},
                      {17, "MISSING_DEPENDENCY"},
                      {18, "NVRTC_FAILURE"},
                      {19, "NVJITLINK_FAILURE"},
                      {20, "NVSHMEM_FAILURE"}});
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

// The status is ignored: a plan that could not be destroyed is reported as a leak.
// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already loaded the library.
CufftHandle::~CufftHandle() { cufft().destroy(handle_); }

const CufftExtras& cufft_extras() {
  static const auto table = bind_extras(cufft_library());
  return table;
}

SetLtoCallback cufft_set_lto_callback() {
  // CUDA 12 exports the function under a versioned name. In its preview releases, the plain name is a different
  // function that has no `symbol` parameter.
  if (const auto versioned = cufft_library().optional<SetLtoCallback>("__cufftXtSetJITCallback_12_7")) return versioned;
  constexpr int first_with_plain_name = 12;
  int major = 0;
  check(cufft().get_property(MAJOR_VERSION, &major), "asking for cuFFT's version");
  return major < first_with_plain_name ? nullptr : cufft_library().optional<SetLtoCallback>("cufftXtSetJITCallback");
}

}  // namespace gpuqual
