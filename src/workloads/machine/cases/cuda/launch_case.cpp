#include <algorithm>
#include <utility>

#include "gpuqual/cuda.hpp"
#include "workloads/machine/cases/cuda/cases.hpp"
#include "workloads/machine/cases/cuda/kernels.hpp"

namespace gpuqual::machine {
namespace {

class LaunchCase final : public Case {
 public:
  explicit LaunchCase(Description description) : description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }

  void allocate(Buffers& buffers) override {
    counter_ = &buffers.add("counter", Role::in_out, Place::device, sizeof(Seed));
  }

  void fill(Seed seed, Stream /*stream*/) override { counter_->write(0, std::as_bytes(std::span(&seed, 1))); }

  void launch(Stream stream) override {
    for (std::uint64_t done = 0; done < description_.elements; ++done) {
      check(increment(counter_->as<std::uint64_t>(), stream), "launching a kernel");
    }
  }

  Verification verify(Seed seed, Stream /*stream*/) override {
    std::uint64_t found = 0;
    counter_->read(0, std::as_writable_bytes(std::span(&found, 1)));
    const auto expected = seed + description_.elements;
    const auto miscount = std::max(found, expected) - std::min(found, expected);
    return {.checks = {{.metric = "miscount", .value = static_cast<double>(miscount)}}};
  }

 private:
  Description description_;
  Buffer* counter_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_launch_case(const Description& description) {
  return std::make_unique<LaunchCase>(description);
}

}  // namespace gpuqual::machine
