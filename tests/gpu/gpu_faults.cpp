#include <utility>

#include "gpu/cuda/kernels.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/workload.hpp"

// A plugin whose cases fail on the GPU: test.card/sticky makes an illegal access, and test.card/hang does not finish.
namespace gpuqual {
namespace {

class FaultCase final : public Case {
 public:
  explicit FaultCase(bool hangs) : hangs_(hangs) {}

  [[nodiscard]] Description describe() const override { return {}; }
  void allocate(Buffers& buffers) override { gate_ = &buffers.add("gate", Role::in_out, Place::device, sizeof(Gate)); }
  void fill(Seed /*seed*/, Stream stream) override {
    check(cudaMemsetAsync(gate_->address(), 0, sizeof(Gate), stream), "shutting the gate");
  }
  void launch(Stream stream) override {
    constexpr std::uint64_t minute_ns = 60'000'000'000;
    check(wait_at_gate(hangs_ ? gate_->as<Gate>() : nullptr, minute_ns, stream), "launching the fault");
  }
  Verification verify(Seed /*seed*/, Stream /*stream*/) override { return {.checks = {{.metric = "none"}}}; }

 private:
  bool hangs_;
  Buffer* gate_ = nullptr;
};

}  // namespace
}  // namespace gpuqual

int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) {
  families.add("test.card", [](gpuqual::CaseId& id) {
    return std::make_unique<gpuqual::FaultCase>(id.word("fault", {"sticky", "hang"}) == 1);
  });
}
