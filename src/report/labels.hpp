#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"

namespace gpuqual {

/// A trait of a case, worded as part of a phrase such as "f64 fft cases with a prime factor over 127".
struct Label {
  enum class Place : std::uint8_t { before_noun, after_noun };

  Place place = Place::before_noun;
  std::string words;

  auto operator<=>(const Label&) const = default;
};

using Labels = std::vector<Label>;

Labels labels_of(const CaseTraits& traits);

}  // namespace gpuqual
