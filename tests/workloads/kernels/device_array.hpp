#pragma once

#include <vector>

#include "gpu/cuda/cuda_spaces.hpp"
#include "gpuqual/cuda.hpp"

namespace gpuqual::test {

/// A copy of a vector in device memory.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values)
      : size_(values.size()), block_(allocate_device_block(bytes() + 1)) {
    check(cudaMemcpy(get(), values.data(), bytes(), cudaMemcpyHostToDevice), "uploading");
    check(cudaDeviceSynchronize(), "uploading");
  }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(block_.get()); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size_);
    check(cudaDeviceSynchronize(), "the work under test");
    check(cudaMemcpy(values.data(), get(), bytes(), cudaMemcpyDeviceToHost), "downloading");
    return values;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t size_;
  Block block_;
};

}  // namespace gpuqual::test
