#include "suite/reader/transform_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "suite/reader/cells.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr unsigned c2c_forward = 1;
constexpr unsigned c2c_inverse = 2;
constexpr unsigned r2c = 4;
constexpr unsigned c2r = 8;
constexpr unsigned f32 = 16;
constexpr unsigned f64 = 32;
constexpr unsigned in_place = 64;
constexpr unsigned out_of_place = 128;
constexpr unsigned c2c = c2c_forward | c2c_inverse;
constexpr unsigned kinds = c2c | r2c | c2r;
constexpr unsigned precisions = f32 | f64;
constexpr unsigned placements = in_place | out_of_place;

struct Meaning {
  std::string_view words;
  unsigned excluded;
};

constexpr std::array meanings{
    Meaning{"c2c complex complextocomplex", r2c | c2r},
    Meaning{"r2c realtocomplex", c2c | c2r},
    Meaning{"c2r complextoreal", c2c | r2c},
    Meaning{"real", c2c},
    Meaning{"z2z complex128", r2c | c2r | f32},
    Meaning{"complex64", r2c | c2r | f64},
    Meaning{"d2z", c2c | c2r | f32},
    Meaning{"z2d", c2c | r2c | f32},
    Meaning{"f32 fp32 float32 float single singleprecision sp", f64},
    Meaning{"f64 fp64 float64 double doubleprecision dp", f32},
    Meaning{"forward fwd", c2c_inverse | c2r},
    Meaning{"inverse backward inv", c2c_forward | r2c},
    Meaning{"inplace", out_of_place},
    Meaning{"outofplace outplace", in_place},
};

const Meaning* meaning_of(std::string_view text) {
  auto word = as_keyword(text);
  if (word.starts_with("cufft")) word = word.substr(5);
  const auto* found = std::ranges::find_if(meanings, [&](const Meaning& one) { return is_among(word, one.words); });
  return found == meanings.end() ? nullptr : found;
}

}  // namespace

bool TransformChoice::concerns(std::string_view text) {
  return meaning_of(text) != nullptr || is_among(as_keyword(text), "f16 fp16 float16 bf16 bfloat16 half r2r dct dst");
}

void TransformChoice::narrow(std::string_view text) {
  const auto* meaning = meaning_of(text);
  if (meaning == nullptr) {
    refuse_text(text, "is not one of c2c, r2c, c2r, f32, f64, forward, inverse, in place, out of place");
  }
  allowed_ &= ~meaning->excluded;
  for (const auto group : {kinds, precisions, placements}) {
    if ((allowed_ & group) == 0) refuse_text(text, "contradicts another cell of its row");
  }
}

std::vector<std::string> TransformChoice::patterns(std::string_view size) const {
  const auto allows = [&](unsigned one) { return (allowed_ & one) != 0; };
  std::vector<std::string_view> precision_names;
  if (allows(f32)) precision_names.emplace_back("f32");
  if (allows(f64)) precision_names.emplace_back("f64");
  const auto rest =
      fmt::format("{{{}}}/{}{}", fmt::join(precision_names, ","), size, allows(out_of_place) ? "" : "/inplace");

  std::vector<std::string> patterns;
  if (allows(c2c_inverse) && !allows(c2c_forward)) patterns.push_back(fmt::format("fft/c2c/{}/inverse", rest));
  std::vector<std::string_view> kind_names;
  if (allows(c2c_forward)) kind_names.emplace_back("c2c");
  if (allows(r2c)) kind_names.emplace_back("r2c");
  if (allows(c2r)) kind_names.emplace_back("c2r");
  if (!kind_names.empty()) patterns.push_back(fmt::format("fft/{{{}}}/{}", fmt::join(kind_names, ","), rest));
  return patterns;
}

}  // namespace gpuqual
