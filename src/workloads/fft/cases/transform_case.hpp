#pragma once

#include <memory>

#include "gpuqual/workload.hpp"
#include "workloads/fft/reference/verifier.hpp"

namespace gpuqual::fft {

/// What every implementation of a transform shares: its buffers, its input and how it is judged.
class TransformCase : public Case {
 public:
  TransformCase(Transform transform, Description description);

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override { verifier(stream).fill(seed, input(), output()); }
  Verification verify(Seed seed, Stream stream) override;
  void release() override { verifier_.reset(); }

 protected:
  [[nodiscard]] const Transform& transform() const { return transform_; }
  /// In place, these are the same buffer.
  [[nodiscard]] Buffer& input() const { return *input_; }
  [[nodiscard]] Buffer& output() const { return *output_; }
  [[nodiscard]] virtual Place place() const { return description_.on_gpu ? Place::device : Place::host; }
  [[nodiscard]] virtual std::unique_ptr<Executor> make_site(Stream stream) const = 0;

 private:
  Verifier& verifier(Stream stream);

  Transform transform_;
  Description description_;
  Buffer* input_ = nullptr;
  Buffer* output_ = nullptr;
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Verifier> verifier_;
};

}  // namespace gpuqual::fft
