#include "tests/harness/plugins/constant.hpp"

GPUQUAL_WORKLOAD("test.four", w) { gpuqual::test::declare_constant(w, 4); }

int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) {
  families.add("test.five", [](gpuqual::CaseId& id) {
    return gpuqual::build_case(id, [](gpuqual::WorkloadBuilder& w) { gpuqual::test::declare_constant(w, 5); });
  });
}
