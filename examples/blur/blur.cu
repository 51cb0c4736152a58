// acme.blur/N smooths N floats with the weights 1/4, 1/2, 1/4, on the GPU or, with impl=cpu, on the CPU.
#include <algorithm>
#include <gpuqual/workload_builder.hpp>

__host__ __device__ float blurred(const float* in, std::size_t n, std::size_t i) {
  return 0.25F * in[i > 0 ? i - 1 : i] + 0.5F * in[i] + 0.25F * in[i + 1 < n ? i + 1 : i];
}

__global__ void blur(const float* in, float* out, std::size_t n) {
  const auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = blurred(in, n, i);
}

void blur_on_cpu(const float* in, float* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = blurred(in, n, i);
}

GPUQUAL_WORKLOAD("acme.blur", w) {
  const auto n = w.size();
  const auto in = w.input<float>(n);
  const auto out = w.output<float>(n);
  w.flops(5.0 * n);
  w.launch([=](cudaStream_t stream) { blur<<<(n + 255) / 256, 256, 0, stream>>>(in.data(), out.data(), n); });
  w.cpu([=] { blur_on_cpu(in.data(), out.data(), n); });
  // The reference shares no code with the kernel. The kernel's two additions round by at most 2^-24 together.
  w.expect(out, gpuqual::absolute(0x1p-23), [=](std::size_t i) {
    const double left = in.at(std::max<std::size_t>(i, 1) - 1), right = in.at(std::min(i + 1, n - 1));
    return (left + 2.0 * in.at(i) + right) / 4;
  });
}
