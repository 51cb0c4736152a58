#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace gpuqual {

inline std::optional<double> median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace gpuqual
