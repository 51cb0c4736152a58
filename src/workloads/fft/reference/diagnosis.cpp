#include "workloads/fft/reference/diagnosis.hpp"

#include <bit>
#include <cmath>
#include <type_traits>

#include "harness/diagnosis.hpp"
#include "workloads/fft/reference/input.hpp"

namespace gpuqual::fft {
namespace {

FailedOutput failed_output(const FailedExecution& miss) {
  const auto& transform = miss.transform;
  return {.elements = transform.output().scalars() / transform.output_components(),
          .batch = transform.batch,
          .components = transform.output_components(),
          .digits = transform.digits(),
          .l2 = miss.error.l2,
          .allowed_rms_error = miss.tolerances.l2 * miss.error.reference_rms};
}

/// What the output held before the execution: the harness's poison, or in place the input.
template <class Real>
class FormerOutput {
 public:
  explicit FormerOutput(const FailedExecution& miss)
      : input_(miss.transform, miss.seed),
        output_length_(miss.transform.output().length),
        input_length_(miss.transform.inplace ? miss.transform.input().length : 0) {}

  /// The poison is recognised by its bits, so that a computed NaN does not count as unwritten.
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

}  // namespace

std::string diagnose(const FailedExecution& miss, const Findings& findings) {
  return diagnose_counts(failed_output(miss), findings.wrong, findings.unwritten);
}

template <class Real, class Exact>
std::string diagnose(const FailedExecution& miss, const Buffer& output, const Exact* reference,
                     const Rows& reference_rows) {
  const FormerOutput<Real> former(miss);
  const std::uint64_t components = miss.transform.output_components();
  const double tolerance = miss.tolerances.max * miss.error.reference_rms;
  Diagnoser diagnoser(failed_output(miss));
  for_each_chunk<Real>(output, miss.transform.output(), [&](const Chunk<Real>& chunk) {
    for (auto first = chunk.first; first < chunk.end; first += components) {
      Diagnoser::Element element;
      for (auto index = first; index < first + components; ++index) {
        const Real found = chunk.at(index);
        const auto error = static_cast<double>(found - reference[reference_rows.offset(index)]);
        element.right = element.right && std::abs(error) <= tolerance;
        element.finite = element.finite && std::isfinite(found);
        element.untouched = element.untouched && former.held(index, found);
        element.squared_error += error * error;
      }
      diagnoser.add(element);
    }
  });
  return diagnoser.text();
}

template std::string diagnose<float>(const FailedExecution&, const Buffer&, const double*, const Rows&);
template std::string diagnose<double>(const FailedExecution&, const Buffer&, const double*, const Rows&);
template std::string diagnose<double>(const FailedExecution&, const Buffer&, const long double*, const Rows&);

}  // namespace gpuqual::fft
