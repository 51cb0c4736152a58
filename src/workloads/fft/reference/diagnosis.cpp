#include "workloads/fft/reference/diagnosis.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <type_traits>

#include "workloads/fft/reference/input.hpp"

namespace gpuqual::fft {
namespace {

struct Survey {
  Tally wrong;  ///< Elements with a scalar beyond the limit of "max".
  Tally not_finite;
  Tally unwritten;  ///< Those of the wrong elements that are as they were before the execution.
  Tally unwritten_members;
  std::uint64_t wrong_members = 0;
  double other_error_squares = 0;  ///< Of the elements that are not wrong.
};

std::uint64_t output_elements(const Transform& transform) {
  return transform.output().scalars() / transform.output_components();
}

/// What the output held before the execution: the harness's poison, or in place the input.
template <class Real>
class FormerOutput {
 public:
  explicit FormerOutput(const Miss& miss)
      : input_(miss.transform, miss.seed),
        output_length_(miss.transform.output().length),
        input_length_(miss.transform.inplace ? miss.transform.input().length : 0) {}

  /// By its bits, since a NaN that was computed is not the poison.
  [[nodiscard]] bool held(std::uint64_t index, Real value) const {
    const auto column = index % output_length_;
    if (column >= input_length_) return std::bit_cast<Bits>(value) == ~Bits{0};
    return value == input_.at<Real>(index / output_length_ * input_length_ + column);
  }

 private:
  using Bits = std::conditional_t<sizeof(Real) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;

  Input input_;
  std::uint64_t output_length_;
  std::uint64_t input_length_;  // how much of each row of the output the input covers
};

/// Takes the elements of an output in order.
template <class Real, class Exact>
class Surveyor {
 public:
  Surveyor(const Miss& miss, const Exact* reference, const Rows& reference_rows)
      : former_(miss),
        reference_(reference),
        reference_rows_(reference_rows),
        components_(miss.transform.output_components()),
        member_elements_(output_elements(miss.transform) / miss.transform.batch),
        tolerance_(miss.limits.max * miss.error.reference_rms) {}

  void add(const Chunk<Real>& chunk) {
    for (auto element = chunk.first / components_; element < chunk.end / components_; ++element) {
      add_element(chunk, element);
      if ((element + 1) % member_elements_ == 0) end_member(element / member_elements_);
    }
  }

  [[nodiscard]] const Survey& survey() const { return survey_; }

 private:
  void add_element(const Chunk<Real>& chunk, std::uint64_t element) {
    bool right = true;
    bool finite = true;
    bool untouched = true;
    double squares = 0;
    for (auto index = element * components_; index < (element + 1) * components_; ++index) {
      const Real found = chunk.at(index);
      const auto error = static_cast<double>(found - reference_[reference_rows_.offset(index)]);
      right = right && std::abs(error) <= tolerance_;
      finite = finite && std::isfinite(found);
      untouched = untouched && former_.held(index, found);
      squares += error * error;
    }
    // In place, an element that was not written can be right by chance.
    member_untouched_ = member_untouched_ && untouched;
    if (right) {
      survey_.other_error_squares += squares;
      return;
    }
    member_wrong_ = true;
    survey_.wrong.add(element);
    if (!finite) survey_.not_finite.add(element);
    if (untouched) survey_.unwritten.add(element);
  }

  void end_member(std::uint64_t member) {
    if (member_wrong_) ++survey_.wrong_members;
    if (member_wrong_ && member_untouched_) survey_.unwritten_members.add(member);
    member_wrong_ = false;
    member_untouched_ = true;
  }

  FormerOutput<Real> former_;
  const Exact* reference_;
  Rows reference_rows_;
  std::uint64_t components_;
  std::uint64_t member_elements_;
  double tolerance_;
  Survey survey_;
  bool member_wrong_ = false;
  bool member_untouched_ = true;
};

std::string element_name(const Transform& transform, std::uint64_t element) {
  if (transform.batch == 1) return fmt::format("element {}", element);
  const auto member_elements = output_elements(transform) / transform.batch;
  return fmt::format("element {} of batch member {}", element % member_elements, element / member_elements);
}

/// `one_is` and `several_are` say the same of one element and of several.
std::string elements_text(const Transform& transform, const Tally& elements, std::string_view one_is,
                          std::string_view several_are) {
  const auto first = element_name(transform, elements.first);
  if (elements.count == 1) return fmt::format("one element {}: {}", one_is, first);
  return fmt::format("{} of {} elements {}, from {} to {}", elements.count, output_elements(transform), several_are,
                     first, element_name(transform, elements.last));
}

std::string unwritten_text(const Transform& transform, const Survey& survey) {
  const auto& members = survey.unwritten_members;
  if (members.count == transform.batch) return "nothing was written to the output";
  if (members.count < survey.wrong_members) {
    return elements_text(transform, survey.unwritten, "was not written", "were not written");
  }
  if (members.count == 1) {
    return fmt::format("batch member {} of 0..{} was not written", members.first, transform.batch - 1);
  }
  return fmt::format("{} of {} batch members were not written, from {} to {}", members.count, transform.batch,
                     members.first, members.last);
}

/// Whether the output would pass without its wrong elements.
bool is_confined(const Miss& miss, const Survey& survey) {
  // Fewer than one in so many may be right by chance.
  constexpr std::uint64_t chance = 16;
  const auto elements = output_elements(miss.transform);
  const auto others = elements - survey.wrong.count;
  if (survey.wrong.count == 0 || others * chance < elements) return false;
  const auto other_scalars = static_cast<double>(others * miss.transform.output_components());
  return std::sqrt(survey.other_error_squares / other_scalars) <= miss.limits.l2 * miss.error.reference_rms;
}

std::string spread_text(double l2, int digits) {
  // Rounding to b bits leaves a relative error of about 2^-(b + 1), as a root mean square.
  const double bits = std::round(-std::log2(l2) - 1);
  if (bits < 2) return "the output is wrong throughout";
  return fmt::format("the error is spread over all elements, as from lower precision: about {} of {} bits are right",
                     bits, digits);
}

std::string survey_text(const Miss& miss, const Survey& survey) {
  const auto& transform = miss.transform;
  if (survey.unwritten.count > 0 && survey.unwritten.count == survey.wrong.count) {
    return unwritten_text(transform, survey);
  }
  if (survey.not_finite.count > 0) {
    const auto text = elements_text(transform, survey.not_finite, "is NaN or infinite", "are NaN or infinite");
    const auto others = survey.wrong.count - survey.not_finite.count;
    return others == 0 ? text : fmt::format("{}, with {} more wrong", text, others);
  }
  if (is_confined(miss, survey)) return elements_text(transform, survey.wrong, "is wrong", "are wrong");
  return spread_text(miss.error.l2, transform.digits());
}

}  // namespace

std::string diagnose(const Miss& miss, const Findings& findings) {
  const auto& transform = miss.transform;
  if (findings.wrong.count == 0) return spread_text(miss.error.l2, transform.digits());
  if (findings.wrong.count == findings.unwritten) {
    return elements_text(transform, findings.wrong, "was not written", "were not written");
  }
  return elements_text(transform, findings.wrong, "is wrong", "are wrong");
}

template <class Real, class Exact>
std::string diagnose(const Miss& miss, const Buffer& output, const Exact* reference, const Rows& reference_rows) {
  Surveyor<Real, Exact> surveyor(miss, reference, reference_rows);
  for_each_chunk<Real>(output, miss.transform.output(), [&](const Chunk<Real>& chunk) { surveyor.add(chunk); });
  return survey_text(miss, surveyor.survey());
}

template std::string diagnose<float>(const Miss&, const Buffer&, const double*, const Rows&);
template std::string diagnose<double>(const Miss&, const Buffer&, const double*, const Rows&);
template std::string diagnose<double>(const Miss&, const Buffer&, const long double*, const Rows&);

}  // namespace gpuqual::fft
