#pragma once

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#include <cmath>
#include <cstdint>
#include <cstring>

#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// The period is prime, so that no usual stride or size is a multiple of it.
inline constexpr std::uint64_t weight_period = 251;

/// Returns the factor that a callback applies at an offset. Multiplying by it is exact, and it is never 1.
GPUQUAL_HOST_DEVICE constexpr double weight_at(std::uint64_t offset) {
  return random_bits(0, offset % weight_period) % 2 == 0 ? -2 : 0.5;
}

/// The bits of a poisoned scalar, as a signed integer of the same width.
inline constexpr std::int64_t poison_bits = -1;

/// Returns the marker for a gap in an output. It is a NaN in every format, and differs from the poison, from a guard
/// band's pattern and from nearby markers, so that copying any of them over a gap is detected.
GPUQUAL_HOST_DEVICE constexpr std::int64_t gap_bits_at(std::uint64_t offset) {
  return -17 - static_cast<std::int64_t>(offset % 101);
}

/// Accesses the scalars of a buffer by offset. The 16-bit formats can be read and written only on the device.
struct Scalars {
  void* address = nullptr;
  Precision precision = Precision::f32;

  [[nodiscard]] GPUQUAL_HOST_DEVICE double load(std::uint64_t offset) const {
#ifdef __CUDA_ARCH__
    if (precision == Precision::f16) return __half2float(at<__half>(offset));
    if (precision == Precision::bf16) return __bfloat162float(at<__nv_bfloat16>(offset));
#endif
    return precision == Precision::f64 ? at<double>(offset) : at<float>(offset);
  }

  GPUQUAL_HOST_DEVICE void store(std::uint64_t offset, double value) const {
#ifdef __CUDA_ARCH__
    if (precision == Precision::f16) at<__half>(offset) = __double2half(value);
    if (precision == Precision::bf16) at<__nv_bfloat16>(offset) = __double2bfloat16(value);
#endif
    if (precision == Precision::f32) at<float>(offset) = static_cast<float>(value);
    if (precision == Precision::f64) at<double>(offset) = value;
  }

  /// Compares bits, so that a computed NaN is not mistaken for the poison.
  [[nodiscard]] GPUQUAL_HOST_DEVICE bool is_poison(std::uint64_t offset) const { return bits(offset) == poison_bits; }

  [[nodiscard]] GPUQUAL_HOST_DEVICE std::int64_t bits(std::uint64_t offset) const {
    if (precision == Precision::f64) return bits_at<std::int64_t>(offset);
    return precision == Precision::f32 ? bits_at<std::int32_t>(offset) : bits_at<std::int16_t>(offset);
  }

  GPUQUAL_HOST_DEVICE void set_bits(std::uint64_t offset, std::int64_t bits) const {
    if (precision == Precision::f64) {
      set_bits_at(offset, bits);
    } else if (precision == Precision::f32) {
      set_bits_at(offset, static_cast<std::int32_t>(bits));
    } else {
      set_bits_at(offset, static_cast<std::int16_t>(bits));
    }
  }

 private:
  template <class T>
  [[nodiscard]] GPUQUAL_HOST_DEVICE T& at(std::uint64_t offset) const {
    return static_cast<T*>(address)[offset];
  }

  template <class Bits>
  [[nodiscard]] GPUQUAL_HOST_DEVICE Bits bits_at(std::uint64_t offset) const {
    Bits bits = 0;
    std::memcpy(&bits, &at<Bits>(offset), sizeof bits);
    return bits;
  }

  template <class Bits>
  GPUQUAL_HOST_DEVICE void set_bits_at(std::uint64_t offset, Bits bits) const {
    std::memcpy(&at<Bits>(offset), &bits, sizeof bits);
  }
};

/// A transform's input or output in a particular buffer.
struct View {
  Scalars scalars;
  Array array;
  bool weighted = false;  ///< True if a callback multiplies the elements.

  View(const Transform& transform, Side side, void* address)
      : scalars{address, transform.precision}, array(transform.array(side)), weighted(transform.has_callback(side)) {}

  /// Returns the factor that cancels the callback for the element at `offset`.
  [[nodiscard]] GPUQUAL_HOST_DEVICE double unweight(std::uint64_t offset) const {
    return weighted ? 1 / weight_at(offset) : 1;
  }
};

}  // namespace gpuqual::fft
