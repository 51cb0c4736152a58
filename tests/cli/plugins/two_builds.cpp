// A plugin that is built several times, for `gpuqual ab`. Its host cases are test.sum/n=N, the sum of 1 to N.
// Each build gives a wrong sum from N = GPUQUAL_WRONG_FROM on, and has no cases above N = GPUQUAL_LARGEST.
#include <cmath>
#include <cstdint>
#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual {
namespace {

class SumCase final : public Case {
 public:
  explicit SumCase(std::uint64_t n) : n_(n) {}

  [[nodiscard]] Description describe() const override { return {.on_gpu = false}; }

  void allocate(Buffers& buffers) override {
    output_ = buffers.add("output", Role::output, Place::host, sizeof(double)).as<double>();
  }

  void fill(Seed /*seed*/, Stream /*stream*/) override {}

  void launch(Stream /*stream*/) override {
    *output_ = n_ >= GPUQUAL_WRONG_FROM ? 1 : 0;
    for (std::uint64_t term = 1; term <= n_; ++term) *output_ += static_cast<double>(term);
  }

  Verification verify(Seed /*seed*/, Stream /*stream*/) override {
    const auto n = static_cast<double>(n_);
    return {.checks = {{.metric = "error", .value = std::abs(*output_ - n * (n + 1) / 2), .limit = 0.5}}};
  }

 private:
  std::uint64_t n_;
  double* output_ = nullptr;
};

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto n = id.count("n", 1);
  if (n > GPUQUAL_LARGEST) id.refuse("this build has no case of that size");
  return std::make_unique<SumCase>(n);
}

}  // namespace
}  // namespace gpuqual

int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) { families.add("test.sum", gpuqual::make_case); }
