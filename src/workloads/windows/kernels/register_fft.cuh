#pragma once

#include <cuda/std/utility>
#include <numbers>

/// FFTs within one thread's registers. Every index is a compile-time constant, so no array spills to local memory.
namespace gpuqual::windows {

/// Computes cos(2 pi k / n) at compile time from its Taylor series. The angle must be from -pi to pi.
__host__ __device__ constexpr float cosine(int k, int n) {
  const double angle = 2 * std::numbers::pi * k / n;
  double sum = 0;
  double term = 1;
  for (int power = 2; power < 40; power += 2) {
    sum += term;
    term *= -angle * angle / (power * (power - 1));
  }
  return static_cast<float>(sum);
}

/// Applies the radix-2 butterflies that join the transforms of the even and the odd elements, from frequency K on. The
/// difference a - w b is computed as 2 a - (a + w b), so that a butterfly takes six fused multiply-adds.
template <int N, int K = 0>
__device__ __forceinline__ void butterflies(float2* values) {
  const float2 a = values[K];
  const float2 b = values[K + N / 2];
  if constexpr (K == 0 || 4 * K == N) {
    const float2 turned = K == 0 ? b : float2{b.y, -b.x};
    values[K] = {a.x + turned.x, a.y + turned.y};
    values[K + N / 2] = {a.x - turned.x, a.y - turned.y};
  } else {
    constexpr float c = cosine(K, N);
    constexpr float s = cosine(K - N / 4, N);
    const float2 sum{fmaf(c, b.x, fmaf(s, b.y, a.x)), fmaf(c, b.y, fmaf(-s, b.x, a.y))};
    values[K] = sum;
    values[K + N / 2] = {fmaf(2, a.x, -sum.x), fmaf(2, a.y, -sum.y)};
  }
  if constexpr (K + 1 < N / 2) butterflies<N, K + 1>(values);
}

template <int N, int Stride>
__device__ __forceinline__ void transform_strided(const float2* from, float2* to) {
  if constexpr (N == 1) {
    *to = *from;
  } else {
    transform_strided<N / 2, 2 * Stride>(from, to);
    transform_strided<N / 2, 2 * Stride>(from + Stride, to + N / 2);
    butterflies<N>(to);
  }
}

template <int N>
struct Line {
  float2 at[N];
};

/// Returns the unnormalised forward transform.
template <int N>
__device__ __forceinline__ Line<N> transformed(const Line<N>& line) {
  Line<N> spectrum;
  transform_strided<N, 1>(line.at, spectrum.at);
  return spectrum;
}

/// Pairs each index below N / 2 with one from the other half.
template <int N>
__host__ __device__ constexpr int mirror(int index) {
  return index == 0 ? N / 2 : N - index;
}

/// Splits the spectrum of x + i y, for real x and y, into the half spectra of x (at indices k < N / 2) and y (at
/// `mirror(k)`). The first element of each packs the real values of frequencies 0 and N / 2. The others are doubled.
template <int N>
__device__ __forceinline__ void separate(Line<N>& line) {
  cuda::std::swap(line.at[0].y, line.at[N / 2].x);
#pragma unroll
  for (int k = 1; k < N / 2; ++k) {
    const float2 up = line.at[k];
    const float2 down = line.at[N - k];
    line.at[k] = {up.x + down.x, up.y - down.y};
    line.at[N - k] = {up.y + down.y, down.x - up.x};
  }
}

/// Undoes `separate`, except that it does not remove the factor of two.
template <int N>
__device__ __forceinline__ void combine(Line<N>& line) {
  cuda::std::swap(line.at[0].y, line.at[N / 2].x);
#pragma unroll
  for (int k = 1; k < N / 2; ++k) {
    const float2 x = line.at[k];
    const float2 y = line.at[N - k];
    line.at[k] = {x.x - y.y, x.y + y.x};
    line.at[N - k] = {x.x + y.y, y.x - x.y};
  }
}

}  // namespace gpuqual::windows
