#include "gpu/cuda/cufft_extras.hpp"

namespace gpuqual {
namespace {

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

}  // namespace

const CufftExtras& cufft_extras() {
  static const auto table = bind_extras(cufft_library());
  return table;
}

SetLtoCallback cufft_set_lto_callback() {
  // CUDA 12 exports it under a versioned name. In its preview releases, the plain name takes no symbol.
  if (const auto versioned = cufft_library().optional<SetLtoCallback>("__cufftXtSetJITCallback_12_7")) return versioned;
  constexpr int first_with_plain_name = 12;
  int major = 0;
  check(cufft().get_property(MAJOR_VERSION, &major), "asking for cuFFT's version");
  return major < first_with_plain_name ? nullptr : cufft_library().optional<SetLtoCallback>("cufftXtSetJITCallback");
}

}  // namespace gpuqual
