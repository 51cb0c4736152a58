// Real transforms that are executed as a new thread's first CUDA call. The input is an impulse, or a spectrum that has
// only its first bin, so the output starts with 1. Build with: nvcc new_thread_real.cu -lcufft
#include <cufft.h>

#include <cstdio>
#include <thread>

template <class Real, class In, class Out>
void show(const char* name, cufftType type, cufftResult (*execute)(cufftHandle, In*, Out*), int rows, int columns) {
  constexpr int bytes = 1 << 16;
  In* in = nullptr;
  Out* out = nullptr;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  for (const bool new_thread : {false, true}) {
    cufftHandle plan = 0;
    if ((rows == 1 ? cufftPlan1d(&plan, columns, type, 1) : cufftPlan2d(&plan, rows, columns, type)) != 0) return;
    Real first = 1;
    cudaMemset(in, 0, bytes);
    cudaMemset(out, 0, bytes);
    cudaMemcpy(in, &first, sizeof first, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    cufftResult status{};
    const auto call = [&] { status = execute(plan, in, out); };
    new_thread ? std::thread(call).join() : call();
    const auto waited = cudaDeviceSynchronize();
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    std::printf("%s %dx%d on %s: status %d, CUDA's %d, output %g\n", name, rows, columns,
                new_thread ? "a new thread" : "the thread that planned", status, waited, first);
    cufftDestroy(plan);
  }
  cudaFree(in);
  cudaFree(out);
}

int main() {
  for (const auto [rows, columns] : {std::pair(1, 32), std::pair(16, 15)}) {
    show<double>("r2c f64", CUFFT_D2Z, cufftExecD2Z, rows, columns);
    show<float>("c2r f32", CUFFT_C2R, cufftExecC2R, rows, columns);
  }
}
