#include "gpuqual/fit_options.hpp"
#include "workloads/common/cases/family_helpers.hpp"

// Both families need 1 GiB for each tile of each batch member. Only test.stated tells `fit` about its options.
int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) {
  for (const bool stated : {false, true}) {
    families.add(stated ? "test.stated" : "test.unstated", [stated](gpuqual::CaseId& id) {
      const auto tiles = id.count("tiles", 1);
      const auto gib = std::min<std::uint64_t>(tiles * id.count("batch", 1), 1024);
      gpuqual::Description description{.min_device_bytes = gib << 30U};
      if (stated) gpuqual::set_fit_options(description, {.batch = "tiles", .batch_size = tiles});
      return gpuqual::described_only(description);
    });
  }
}
