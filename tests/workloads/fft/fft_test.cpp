#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "tests/support/array_buffer.hpp"
#include "tests/workloads/fft/naive_dft.hpp"
#include "workloads/fft/reference/fftw.hpp"
#include "workloads/fft/reference/reference.hpp"

namespace gpuqual::fft {
namespace {

using test::Complex;
using test::Points;
using test::Shape;

constexpr Seed seed = 7;

/// Returns a transform for every kind, direction, batch and placement of each shape.
std::vector<Transform> forms_of(const std::vector<Shape>& shapes,
                                const std::vector<Precision>& precisions = {Precision::f32, Precision::f64}) {
  const std::vector<std::pair<Kind, bool>> kinds{
      {Kind::c2c, false}, {Kind::c2c, true}, {Kind::r2c, false}, {Kind::c2r, false}};
  const std::vector<std::pair<std::uint64_t, bool>> arrangements{{1, false}, {1, true}, {3, false}, {3, true}};
  std::vector<Transform> forms;
  for (const auto& shape : shapes) {
    for (const auto precision : precisions) {
      for (const auto& [kind, inverse] : kinds) {
        for (const auto& [batch, inplace] : arrangements) {
          forms.push_back({kind, precision, shape, batch, inplace, inverse});
        }
      }
    }
  }
  return forms;
}

/// The shapes cover each rank with odd and even last axes, and with axes of 1 and 2.
std::vector<Shape> small_shapes() {
  return {{1},    {2},    {3},       {16},      {37},      {1, 4},    {5, 1},
          {4, 2}, {6, 5}, {1, 1, 1}, {2, 3, 4}, {4, 2, 5}, {3, 4, 2}, {3, 1, 6}};
}

std::string name_of(const Transform& t) {
  return fmt::format("kind {} in {} bytes, {} batch={} inplace={} inverse={}", static_cast<int>(t.kind),
                     t.scalar_bytes(), fmt::join(t.shape, "x"), t.batch, t.inplace, t.inverse);
}

double epsilon_of(const Transform& transform) { return transform.precision == Precision::f32 ? 0x1p-23 : 0x1p-52; }

TEST(Transform, SizesFollowTheDefaultLayouts) {
  for (const auto& transform : forms_of(small_shapes())) {
    const auto row_bytes = transform.elements() / transform.shape.back() * transform.scalar_bytes();
    const auto input = row_bytes * test::input_layout(transform).pitch;
    const auto output = row_bytes * test::output_layout(transform).pitch;
    ASSERT_EQ(transform.input_bytes(), input) << name_of(transform);
    ASSERT_EQ(transform.output_bytes(), output) << name_of(transform);
    ASSERT_EQ(transform.data_bytes(), transform.inplace ? output : input + output) << name_of(transform);
  }
}

TEST(Transform, LargestPrimeFactorAgreesWithASieve) {
  std::vector<std::uint64_t> largest(3000, 1);
  for (std::uint64_t n = 1; n < largest.size(); ++n) {
    const bool prime = n > 1 && largest[n] == 1;
    for (auto multiple = n; prime && multiple < largest.size(); multiple += n) largest[multiple] = n;
    ASSERT_EQ(Transform{.shape = {n}}.largest_prime_factor(), largest[n]) << n;
  }
  EXPECT_EQ((Transform{.shape = {511, 508, 513}, .batch = 131}.largest_prime_factor()), 127U);
  EXPECT_EQ(Transform{.shape = {4294967297}}.largest_prime_factor(), 6700417U);
}

TEST(Input, GeneratorIsSplitMix64) {
  EXPECT_EQ(random_bits(0, 0), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random_bits(0, 1), 0x6e789e6aa1b965f4U);
}

TEST(Input, IsCentredNoiseThatNeitherRepeatsNorSharesValuesWithAnotherSeed) {
  const Transform transform{.precision = Precision::f64, .shape = {500}, .batch = 5};
  std::set<double> values;
  double sum = 0;
  for (const Input& input : {Input(transform, seed), Input(transform, seed + 1)}) {
    for (std::uint64_t index = 0; index < input.scalars(); ++index)
      sum += *values.insert(input.at<double>(index)).first;
  }
  EXPECT_EQ(values.size(), 10000U);
  EXPECT_NEAR(*values.begin(), -0.995, 0.005);
  EXPECT_NEAR(*values.rbegin(), 0.995, 0.005);
  EXPECT_NEAR(sum / 10000, 0, 0.02);
}

TEST(Input, SpectrumForC2rIsExactlyHermitianAndZeroOnlyWhereItMustBe) {
  for (const auto& transform : forms_of(small_shapes())) {
    if (transform.kind != Kind::c2r) continue;
    const auto points = test::input_points(transform, seed);
    for (std::uint64_t point = 0; point < points.size(); ++point) {
      const auto mirror = test::negated(transform.shape, point);
      ASSERT_TRUE(points[point] == std::conj(points[mirror])) << name_of(transform) << " at " << point;
      ASSERT_TRUE(points[point].real() != 0 && (points[point].imag() == 0) == (mirror == point)) << name_of(transform);
    }
  }
}

TEST(Input, FillingWritesTheSameValuesInAnyPlacementAndSkipsPadding) {
  for (const auto& transform : forms_of(small_shapes(), {Precision::f32})) {
    std::vector<float> filled(transform.input().padded_scalars(), 9);
    auto expected = filled;
    Input(transform, seed).fill<float>(filled.data());
    auto apart = transform;
    apart.inplace = false;
    test::input_layout(transform).store(test::input_points(apart, seed), expected);
    ASSERT_EQ(filled, expected) << name_of(transform);
  }
}

/// A signal and its forward transform, each as a function of the point.
struct ClosedForm {
  std::string name;
  std::function<Complex(std::uint64_t)> signal;
  std::function<Complex(std::uint64_t)> spectrum;
};

std::vector<ClosedForm> closed_forms(const Transform& transform) {
  const auto size = transform.size();
  const auto scale = static_cast<long double>(size);
  const auto chosen = size * 5 / 7;
  const auto opposite = test::negated(transform.shape, chosen);
  const auto wave = [=](std::uint64_t point) { return test::turn(test::phase(transform, chosen, point), size); };
  const auto spike = [](std::uint64_t at, long double height) {
    return [=](std::uint64_t point) { return Complex(point == at ? height : 0); };
  };
  const auto one = [](std::uint64_t) { return Complex(1); };
  std::vector<ClosedForm> forms{
      {"impulse", spike(0, 1), one},
      {"constant", one, spike(0, scale)},
      {"shifted impulse", spike(chosen, 1), [=](std::uint64_t k) { return std::conj(wave(k)); }},
      {"cosine", [=](std::uint64_t n) { return Complex(wave(n).real()); },
       [=](std::uint64_t k) { return spike(chosen, scale / 2)(k) + spike(opposite, scale / 2)(k); }}};
  if (transform.kind == Kind::c2c) forms.push_back({"tone", wave, spike(chosen, scale)});
  return forms;
}

/// Returns FFTW's largest error, in epsilons of the largest value that could occur. Member b of the batch is scaled by
/// 1/(b + 1).
template <class Real>
long double closed_form_error(const Transform& transform, const ClosedForm& form) {
  const auto size = transform.size();
  Points from(transform.elements());
  Points to(from.size());
  for (std::uint64_t point = 0; point < from.size(); ++point) {
    const std::uint64_t member = point / size + 1;
    from[point] = form.signal(point % size) / static_cast<long double>(member);
    to[point] = form.spectrum(point % size) / static_cast<long double>(member);
    if (test::is_inverse(transform))
      from[point] = std::exchange(to[point], from[point] * static_cast<long double>(size));
  }
  std::vector<Real> input(transform.input().padded_scalars());
  std::vector<Real> apart(transform.output().padded_scalars());
  auto& output = transform.inplace ? input : apart;
  test::input_layout(transform).store(from, input);
  FftwPlan<Real>::estimate(transform, {.input = input.data(), .output = output.data()}).execute();

  std::vector<long double> expected(output.begin(), output.end());
  test::output_layout(transform).store(to, expected);
  long double worst = 0;
  for (std::size_t index = 0; index < output.size(); ++index) {
    const auto error = std::abs(output[index] - expected[index]);
    if (std::isnan(error) || error > worst) worst = error;
  }
  return worst / static_cast<long double>(size) / std::numeric_limits<Real>::epsilon();
}

TEST(Fftw, GivesTheClosedFormsInEachPrecision) {
  for (const auto& transform : forms_of(small_shapes(), {Precision::f64})) {
    for (const auto& form : closed_forms(transform)) {
      SCOPED_TRACE(form.name + ", " + name_of(transform));
      ASSERT_LT(closed_form_error<float>(transform, form), 8);
      ASSERT_LT(closed_form_error<double>(transform, form), 8);
      ASSERT_LT(closed_form_error<long double>(transform, form), 8);
    }
  }
}

TEST(Fftw, WisdomRecallsOnlyTheTransformThatWasMeasured) {
  const Transform measured{.shape = {64}, .inplace = true};
  const Transform other{.shape = {60}, .inplace = true};
  std::vector<float> array(128);
  const FftwPlan<float>::Arrays arrays{.input = array.data(), .output = array.data()};
  FftwPlan<float>::measure(other, arrays, 100);
  const auto wisdom = FftwPlan<float>::measure(measured, arrays, 100);
  EXPECT_TRUE(FftwPlan<float>::recall(measured, arrays, wisdom).has_value());
  EXPECT_FALSE(FftwPlan<float>::recall(other, arrays, wisdom).has_value());
  EXPECT_FALSE(FftwPlan<float>::recall(measured, arrays, wisdom.substr(0, wisdom.size() / 2)).has_value());
}

Points exact_output(const Transform& transform, Seed input_seed = seed) {
  return test::naive_dft(transform, test::input_points(transform, input_seed));
}

template <class Real>
Verification verify_as(Reference& reference, const Transform& transform, const Points& points, Seed input_seed) {
  test::ArrayBuffer<Real> output(transform.output().padded_scalars());
  test::output_layout(transform).store(points, output.values);
  return reference.verify(output, input_seed);
}

Verification verify(Reference& reference, const Transform& transform, const Points& points, Seed input_seed = seed) {
  return transform.precision == Precision::f32 ? verify_as<float>(reference, transform, points, input_seed)
                                               : verify_as<double>(reference, transform, points, input_seed);
}

bool all_pass(const Verification& result) { return std::ranges::all_of(result.checks, passes); }

TEST(Reference, FindsOnlyTheFinalRoundingInANaiveDftSeedAfterSeed) {
  for (const auto& transform : forms_of(small_shapes())) {
    SCOPED_TRACE(name_of(transform));
    const auto reference = make_reference(transform);
    for (const Seed each : {seed, seed + 1}) {
      const auto result = verify(*reference, transform, exact_output(transform, each), each);
      ASSERT_TRUE(all_pass(result));
      ASSERT_EQ(result.checks.at(0).metric, "l2");
      // Rounding costs at most half an epsilon. A reference of the same precision would add as much again.
      ASSERT_LT(result.checks.at(0).value, 0.51 * epsilon_of(transform));
    }
  }
}

/// Returns outputs that a faulty library could give, by the name of the fault.
std::map<std::string, Points> wrong_outputs(const Transform& transform) {
  const auto right = exact_output(transform);
  const auto size = transform.size();
  const auto mapped = [&](const std::function<Complex(std::uint64_t)>& value_at) {
    Points points(right.size());
    for (std::uint64_t point = 0; point < points.size(); ++point) points[point] = value_at(point);
    return points;
  };
  const auto last_member = right.size() - size;
  const Complex unwritten(std::numeric_limits<long double>::quiet_NaN());
  std::map<std::string, Points> wrong{
      {"stale", exact_output(transform, seed + 1)},
      {"untransformed", test::input_points(transform, seed)},
      {"opposite direction", mapped([&](auto i) { return right[test::negated(transform.shape, i)]; })},
      {"normalised", mapped([&](auto i) { return right[i] / static_cast<long double>(size); })},
      {"scaled by 30 epsilon", mapped([&](auto i) { return right[i] * (1 + 30.0L * epsilon_of(transform)); })},
      {"last member zero", mapped([&](auto i) { return i < last_member ? right[i] : Complex(); })},
      {"last member unwritten", mapped([&](auto i) { return i < last_member ? right[i] : unwritten; })}};
  if (transform.kind != Kind::c2r) wrong["conjugated"] = mapped([&](auto i) { return std::conj(right[i]); });
  if (transform.batch > 1) wrong["first member repeated"] = mapped([&](auto i) { return right[i % size]; });
  if (transform.shape.size() > 1) {
    auto swapped = transform;
    std::swap(swapped.shape[0], swapped.shape[1]);
    wrong["axes swapped"] = test::naive_dft(swapped, test::input_points(transform, seed));
  }
  if (transform.precision == Precision::f64) {
    wrong["single precision"] = mapped([&](auto i) { return Complex(std::complex<float>(right[i])); });
  }
  return wrong;
}

TEST(Reference, FailsEveryPlausibleWrongTransform) {
  for (const auto& transform : forms_of({{16}, {37}, {6, 5}, {2, 3, 4}})) {
    const auto reference = make_reference(transform);
    for (const auto& [fault, points] : wrong_outputs(transform)) {
      EXPECT_FALSE(all_pass(verify(*reference, transform, points))) << fault << ", " << name_of(transform);
    }
  }
}

TEST(Reference, MaximumNormFindsAndNamesOneSlightlyWrongElement) {
  for (auto transform : forms_of({{4, 2}})) {
    if (transform.batch == 1) continue;
    transform.batch = 1024;
    SCOPED_TRACE(name_of(transform));
    auto points = exact_output(transform);
    // The error is 200 epsilon of a typical output, which is about 2.
    points.back() += 400 * epsilon_of(transform);
    const auto result = verify(*make_reference(transform), transform, points);
    EXPECT_FALSE(passes(result.checks.at(1)));
    EXPECT_GT(result.checks.at(1).value, 50 * result.checks.at(0).value);
    EXPECT_EQ(result.observations.at("worst_element"), std::to_string(points.size() - 1));
  }
}

TEST(Reference, MemoryBoundAllowsForLongDoubleUpTo2To24Elements) {
  const auto bytes_an_element = [](std::uint64_t batch) {
    const Transform transform{.precision = Precision::f64, .shape = {4096}, .batch = batch};
    return reference_bytes(transform) / transform.elements();
  };
  EXPECT_GE(bytes_an_element(4096), 2 * sizeof(long double));
  EXPECT_LT(bytes_an_element(4097), 2 * sizeof(long double));
  EXPECT_GE(bytes_an_element(4097), 2 * sizeof(double));
}

}  // namespace
}  // namespace gpuqual::fft
