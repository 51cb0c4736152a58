#include "harness/diagnosis.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string_view>

namespace gpuqual {
namespace {

std::string element_name(const FailedOutput& output, std::uint64_t element) {
  if (output.batch == 1) return fmt::format("element {}", element);
  const auto member_elements = output.elements / output.batch;
  return fmt::format("element {} of batch member {}", element % member_elements, element / member_elements);
}

/// `singular` and `plural` are the two forms of one predicate, such as "is wrong" and "are wrong".
std::string elements_text(const FailedOutput& output, const IndexTally& elements, std::string_view singular,
                          std::string_view plural) {
  const auto first = element_name(output, elements.first);
  if (elements.count == 1) return fmt::format("one element {}: {}", singular, first);
  return fmt::format("{} of {} elements {}, from {} to {}", elements.count, output.elements, plural, first,
                     element_name(output, elements.last));
}

std::string spread_text(const FailedOutput& output) {
  // Rounding to b bits leaves a relative error of about 2^-(b + 1), as a root mean square.
  const double bits = std::round(-std::log2(output.l2) - 1);
  if (bits < 2 || output.digits == 0) return "the output is wrong throughout";
  return fmt::format("the error is spread over all elements, as from lower precision: about {} of {} bits are right",
                     bits, output.digits);
}

}  // namespace

std::string diagnose_counts(const FailedOutput& output, const IndexTally& wrong, std::uint64_t unwritten) {
  if (wrong.count == 0) return spread_text(output);
  if (wrong.count == unwritten) return elements_text(output, wrong, "was not written", "were not written");
  return elements_text(output, wrong, "is wrong", "are wrong");
}

void Diagnoser::add(const Element& element) {
  // In place, an unwritten element can be right by chance, so right elements count here too.
  member_untouched_ = member_untouched_ && element.untouched;
  if (element.right) {
    right_error_squares_ += element.squared_error;
  } else {
    wrong_.add(index_);
    if (!element.finite) not_finite_.add(index_);
    if (element.untouched) unwritten_.add(index_);
  }
  const auto member_elements = output_.elements / output_.batch;
  if (++index_ % member_elements != 0) return;
  const auto member = index_ / member_elements - 1;
  if (wrong_.count > 0 && wrong_.last / member_elements == member) {
    wrong_members_.add(member);
    if (member_untouched_) unwritten_members_.add(member);
  }
  member_untouched_ = true;
}

std::string Diagnoser::text() const {
  if (unwritten_.count > 0 && unwritten_.count == wrong_.count) return unwritten_text();
  if (not_finite_.count > 0) {
    const auto clause = elements_text(output_, not_finite_, "is NaN or infinite", "are NaN or infinite");
    const auto others = wrong_.count - not_finite_.count;
    return others == 0 ? clause : fmt::format("{}, with {} more wrong", clause, others);
  }
  return is_confined() ? diagnose_counts(output_, wrong_, 0) : spread_text(output_);
}

std::string Diagnoser::unwritten_text() const {
  const auto& members = unwritten_members_;
  if (members.count == output_.batch) return "nothing was written to the output";
  if (members.count < wrong_members_.count) return diagnose_counts(output_, unwritten_, unwritten_.count);
  if (members.count == 1) {
    return fmt::format("batch member {} of 0..{} was not written", members.first, output_.batch - 1);
  }
  return fmt::format("{} of {} batch members were not written, from {} to {}", members.count, output_.batch,
                     members.first, members.last);
}

// The error is confined to the wrong elements if the output would pass without them.
bool Diagnoser::is_confined() const {
  // If fewer than one element in 16 is right, those may be right by chance.
  constexpr std::uint64_t chance = 16;
  const auto right = output_.elements - wrong_.count;
  if (right * chance < output_.elements) return false;
  const auto right_scalars = static_cast<double>(right * output_.components);
  return std::sqrt(right_error_squares_ / right_scalars) <= output_.allowed_rms_error;
}

}  // namespace gpuqual
