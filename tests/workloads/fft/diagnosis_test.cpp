#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/support/array_buffer.hpp"
#include "tests/workloads/fft/naive_dft.hpp"
#include "workloads/fft/reference/reference.hpp"

namespace gpuqual::fft {
namespace {

constexpr Seed diagnosis_seed = 7;

/// The correct output of a transform, for a test to corrupt.
template <class Real>
class CorruptibleOutput {
 public:
  explicit CorruptibleOutput(const Transform& transform)
      : transform_(transform), output_(transform.output().padded_scalars()), former_(output_.values.size()) {
    std::memset(former_.data(), 0xff, former_.size() * sizeof(Real));
    if (transform.inplace) Input(transform, diagnosis_seed).fill<Real>(former_.data());
    test::output_layout(transform).store(test::naive_dft(transform, test::input_points(transform, diagnosis_seed)),
                                         output_.values);
  }

  /// The number of elements in one batch member.
  [[nodiscard]] std::uint64_t size() const {
    return transform_.output().scalars() / transform_.output_components() / transform_.batch;
  }
  /// Returns the last scalar of an element.
  Real& at(std::uint64_t element) {
    return output_.values[transform_.output().offset((element + 1) * transform_.output_components() - 1)];
  }
  void leave_unwritten(std::uint64_t first_element, std::uint64_t elements) {
    const auto components = transform_.output_components();
    for (auto index = first_element * components; index < (first_element + elements) * components; ++index) {
      const auto offset = transform_.output().offset(index);
      output_.values[offset] = former_[offset];
    }
  }
  void round_to(int bits) {
    for (auto& value : output_.values) {
      int exponent = 0;
      const auto fraction = std::frexp(value, &exponent);
      value = std::ldexp(std::rint(std::ldexp(fraction, bits)), exponent - bits);
    }
  }
  [[nodiscard]] std::string diagnosis(Seed judged_as = diagnosis_seed) const {
    return make_reference(transform_)->verify(output_, judged_as).observations["diagnosis"];
  }

 private:
  Transform transform_;
  test::ArrayBuffer<Real> output_;
  std::vector<Real> former_;
};

/// Calls `test` with an output of each kind, placement and precision, in a batch of 7.
void for_each_form(const auto& test) {
  for (const auto kind : {Kind::c2c, Kind::r2c, Kind::c2r}) {
    for (const bool inplace : {false, true}) {
      SCOPED_TRACE(fmt::format("kind {}, inplace={}", static_cast<int>(kind), inplace));
      test(CorruptibleOutput<float>({kind, Precision::f32, {6, 10}, 7, inplace}));
      test(CorruptibleOutput<double>({kind, Precision::f64, {5, 9}, 7, inplace}));
    }
  }
}

TEST(Diagnosis, RightOutputHasNone) {
  for_each_form([](const auto& output) { EXPECT_EQ(output.diagnosis(), ""); });
}

TEST(Diagnosis, OneWrongElementIsNamedHoweverSmallOrLargeItsError) {
  for (const float epsilons : {500.F, 1e7F, 1e20F}) {
    for_each_form([&](auto output) {
      auto& value = output.at(3 * output.size() + 17);
      value += epsilons * std::numeric_limits<std::remove_reference_t<decltype(value)>>::epsilon();
      EXPECT_EQ(output.diagnosis(), "one element is wrong: element 17 of batch member 3") << epsilons;
    });
  }
}

TEST(Diagnosis, SeveralWrongElementsAreCountedAndBounded) {
  CorruptibleOutput<float> output({.shape = {64}});
  for (const std::uint64_t element : {5U, 6U, 40U}) output.at(element) += 1;
  EXPECT_EQ(output.diagnosis(), "3 of 64 elements are wrong, from element 5 to element 40");
}

TEST(Diagnosis, UnwrittenMembersAreNamed) {
  for_each_form([](auto output) {
    output.leave_unwritten(6 * output.size(), output.size());
    EXPECT_EQ(output.diagnosis(), "batch member 6 of 0..6 was not written");
    output.leave_unwritten(2 * output.size(), output.size());
    EXPECT_EQ(output.diagnosis(), "2 of 7 batch members were not written, from 2 to 6");
    output.leave_unwritten(0, 7 * output.size());
    EXPECT_EQ(output.diagnosis(), "nothing was written to the output");
  });
}

TEST(Diagnosis, UnwrittenElementIsNotTakenForItsMember) {
  for_each_form([](auto output) {
    output.leave_unwritten(output.size() + 4, 1);
    EXPECT_EQ(output.diagnosis(), "one element was not written: element 4 of batch member 1");
  });
}

TEST(Diagnosis, ComputedNanIsNotTakenForAnUnwrittenElement) {
  CorruptibleOutput<float> output({.kind = Kind::c2r, .shape = {64}});
  output.at(9) = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(output.diagnosis(), "one element is NaN or infinite: element 9");
  output.at(20) += 1;
  EXPECT_EQ(output.diagnosis(), "one element is NaN or infinite: element 9, with 1 more wrong");
}

TEST(Diagnosis, RoundedOutputIsDiagnosedWithItsCorrectBits) {
  for (const int bits : {8, 11, 17}) {
    for_each_form([&](auto output) {
      output.round_to(bits);
      EXPECT_THAT(output.diagnosis(), testing::HasSubstr(fmt::format("lower precision: about {} of", bits)));
    });
  }
  CorruptibleOutput<double> output({.precision = Precision::f64, .shape = {64}, .batch = 7});
  output.round_to(24);
  EXPECT_EQ(output.diagnosis(),
            "the error is spread over all elements, as from lower precision: about 24 of 53 bits are right");
}

TEST(Diagnosis, TransformOfOtherDataIsNotTakenForLowPrecision) {
  for_each_form(
      [](const auto& output) { EXPECT_EQ(output.diagnosis(diagnosis_seed + 1), "the output is wrong throughout"); });
}

}  // namespace
}  // namespace gpuqual::fft
