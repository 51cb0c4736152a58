#include <memory>

#include "correctness/sanitizer/injected_kernels.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/workload.hpp"

// A plugin with a fault for each tool of compute-sanitizer to find: test.injected/memcheck and test.injected/racecheck.
namespace gpuqual {
namespace {

class InjectedFault final : public Case {
 public:
  explicit InjectedFault(bool races) : races_(races) {}

  [[nodiscard]] Description describe() const override { return {}; }
  void allocate(Buffers& /*buffers*/) override {
    // A harness buffer would hide the overrun from memcheck, since its guard bands are in the same allocation.
    void* address = nullptr;
    check(cudaMalloc(&address, sizeof(int)), "allocating a word");
    word_.reset(static_cast<int*>(address));
  }
  void fill(Seed /*seed*/, Stream /*stream*/) override {}
  void launch(Stream stream) override {
    auto* word = word_.get();
    check(races_ ? race_for_word(word, stream) : read_word(word + 4, word, stream), "launching the fault");
  }
  Verification verify(Seed /*seed*/, Stream /*stream*/) override { return {.checks = {{.metric = "none"}}}; }

 private:
  bool races_;
  std::unique_ptr<int, decltype(&cudaFree)> word_{nullptr, cudaFree};
};

}  // namespace
}  // namespace gpuqual

int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) {
  families.add("test.injected", [](gpuqual::CaseId& id) {
    return std::make_unique<gpuqual::InjectedFault>(id.word("tool", {"memcheck", "racecheck"}) == 1);
  });
}
