#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

// Textbook algorithms, which tests run correctly or with an injected fault. Each takes one n x n f32 matrix, unpadded.
namespace gpuqual::test {

using Rounding = float (*)(float);

inline float unrounded(float value) { return value; }
inline float to_tf32(float value) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000U) & ~0x1fffU);
}

inline int exchange_for_largest(float* a, int n, int step) {
  int best = step;
  for (int row = step; row < n; ++row) {
    if (std::abs(a[step * n + row]) > std::abs(a[step * n + best])) best = row;
  }
  for (int column = 0; column < n; ++column) std::swap(a[column * n + step], a[column * n + best]);
  return best;
}

/// `factor` rounds only what a tensor core would: the factors of the updates.
inline void eliminate(float* a, int n, int* pivots, bool pivoting, Rounding factor) {
  for (int step = 0; step < n; ++step) {
    pivots[step] = 1 + (pivoting ? exchange_for_largest(a, n, step) : step);
    for (int row = step + 1; row < n; ++row) a[step * n + row] /= a[step * n + step];
    for (int column = step + 1; column < n; ++column) {
      const float above = factor(a[column * n + step]);
      for (int row = step + 1; row < n; ++row) a[column * n + row] -= factor(a[step * n + row]) * above;
    }
  }
}

inline void cholesky(float* a, int n, Rounding factor) {
  for (int step = 0; step < n; ++step) {
    const float root = a[step * n + step] = std::sqrt(a[step * n + step]);
    for (int row = step + 1; row < n; ++row) a[step * n + row] /= root;
    for (int column = step + 1; column < n; ++column) {
      const float beside = factor(a[step * n + column]);
      for (int row = column; row < n; ++row) a[column * n + row] -= factor(a[step * n + row]) * beside;
    }
  }
}

inline void substitute(const float* lower, int n, float* x, Rounding factor) {
  for (int step = 0; step < n; ++step) {
    x[step] /= lower[step * n + step];
    for (int row = step + 1; row < n; ++row) x[row] -= factor(lower[step * n + row]) * factor(x[step]);
  }
}

/// Inverts in place, and returns `info`.
inline int gauss_jordan(float* a, int n) {
  std::vector<int> pivots;
  for (int step = 0; step < n; ++step) {
    pivots.push_back(exchange_for_largest(a, n, step));
    const float pivot = std::exchange(a[step * n + step], 1.0F);
    if (pivot == 0) return step + 1;
    for (int column = 0; column < n; ++column) a[column * n + step] /= pivot;
    for (int row = 0; row < n; ++row) {
      if (row == step) continue;
      const float multiplier = std::exchange(a[step * n + row], 0.0F);
      for (int column = 0; column < n; ++column) a[column * n + row] -= multiplier * a[column * n + step];
    }
  }
  for (int step = n - 1; step >= 0; --step, pivots.pop_back()) {
    for (int row = 0; row < n; ++row) std::swap(a[step * n + row], a[pivots.back() * n + row]);
  }
  return 0;
}

}  // namespace gpuqual::test
