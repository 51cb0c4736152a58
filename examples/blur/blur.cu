// A workload in one file: acme.blur/N smooths N floats with the weights 1/4, 1/2, 1/4, on the GPU or with impl=cpu.
#include <algorithm>
#include <gpuqual/cuda.hpp>
#include <gpuqual/workload.hpp>
#include <vector>

using namespace gpuqual;

__host__ __device__ float blurred(const float* in, std::size_t n, std::size_t i) {
  return 0.25F * in[i > 0 ? i - 1 : i] + 0.5F * in[i] + 0.25F * in[i + 1 < n ? i + 1 : i];
}

__global__ void blur(const float* in, float* out, std::size_t n) {
  const auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = blurred(in, n, i);
}

class Blur : public Case {
 public:
  explicit Blur(CaseId& id) : n_(id.shape(1).front()), on_gpu_(id.choice("impl", {"cuda", "cpu"}) == 0) {
    baseline_ = on_gpu_ ? id.with_impl("cpu") : "";
  }

  Description describe() const override {
    const auto bytes = 2 * n_ * sizeof(float), on_gpu = on_gpu_ ? bytes : 0;
    return {.baseline = baseline_,
            .on_gpu = on_gpu_,
            .shape = {n_},
            .elements = n_,
            .flops = 5.0 * n_,
            .moved_bytes = bytes,
            .min_device_bytes = on_gpu,
            .max_device_bytes = on_gpu,
            .host_bytes = 2 * bytes};
  }

  void allocate(Buffers& buffers) override {
    const auto place = on_gpu_ ? Place::device : Place::host;
    in_ = &buffers.add("in", Role::input, place, n_ * sizeof(float));
    out_ = &buffers.add("out", Role::output, place, n_ * sizeof(float));
  }

  void fill(Seed seed, Stream) override {
    std::vector<float> values(n_);
    for (std::size_t i = 0; i < n_; ++i) values[i] = noise<float>(seed, i);
    in_->write(0, std::as_bytes(std::span(values)));
  }

  void launch(Stream stream) override {
    if (on_gpu_) {
      blur<<<(n_ + 255) / 256, 256, 0, stream>>>(in_->as<float>(), out_->as<float>(), n_);
      return check(cudaGetLastError(), "launching the blur");
    }
    const auto* in = in_->as<float>();
    auto* out = out_->as<float>();
    for (std::size_t i = 0; i < n_; ++i) out[i] = blurred(in, n_, i);
  }

  // The reference shares no code with the kernel. Two sums of values below 1 round by at most 2^-24 together.
  Verification verify(Seed seed, Stream) override {
    std::vector<float> got(n_);
    out_->read(0, std::as_writable_bytes(std::span(got)));
    const auto at = [&](std::size_t i) { return double{noise<float>(seed, std::clamp<std::size_t>(i, 1, n_) - 1)}; };
    double worst = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const double error = std::abs(got[i] - (at(i) + 2 * at(i + 1) + at(i + 2)) / 4);
      if (error > worst || std::isnan(error)) worst = error;  // std::max would drop a NaN
    }
    return {.checks = {{.metric = "max_abs", .value = worst, .limit = 0x1p-23}}};
  }

 private:
  std::size_t n_;
  bool on_gpu_;
  std::string baseline_;
  Buffer *in_ = nullptr, *out_ = nullptr;
};

int gpuqual_plugin_version() { return plugin_interface_version; }

void gpuqual_plugin_register(Families& families) {
  families.add("acme.blur", [](CaseId& id) { return std::make_unique<Blur>(id); });
}
