#include "gpuqual/workload_builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

using testing::HasSubstr;
using Body = std::function<void(WorkloadBuilder&)>;
using Floats = std::vector<float>;

auto is_passed() { return IsStatus(Outcome::passed, ""); }
auto is_failed(const std::string& text = "") { return IsStatus(Outcome::failed, text); }
auto is_error(const std::string& text) { return IsStatus(Outcome::error, text); }
auto is_refused(const std::string& text) { return testing::ThrowsMessage<UsageError>(HasSubstr(text)); }

/// The family has no dot in its name, so the harness treats it as built in.
NewCase built(const Body& body, const std::string& id = "built") {
  Registry registry;
  registry.add("built", [&](CaseId& parts) { return build_case(parts, body); });
  return registry.make(id);
}

/// Its launches copy to and from the device in place of a kernel, so they run on the fake GPU too.
class Built : public AnyGpu {
 protected:
  template <class T>
  std::vector<T> get(const Array<T>& array) {
    std::vector<T> values(array.size());
    device().device_space().read(reinterpret_cast<std::byte*>(array.data()), std::as_writable_bytes(std::span(values)));
    return values;
  }
  template <class T>
  void put(const Array<T>& array, const std::vector<T>& values) {
    device().device_space().write(reinterpret_cast<std::byte*>(array.data()), std::as_bytes(std::span(values)));
  }
  Status run(const Body& body) { return check_case(context, built(body)).status; }

  template <class T, class Exact = double>
  Status compare(std::vector<T> found, std::vector<Exact> expected, const Tolerance& tolerance) {
    return run([&](WorkloadBuilder& w) {
      const auto out = w.output<T>(found.size());
      w.launch([=, this](Stream /*stream*/) { put(out, found); });
      w.expect(out, tolerance, [=] { return expected; });
    });
  }

  /// Copies 100 floats, which `corrupt` may change or shorten on the way.
  Status copy(const std::function<void(Floats&)>& corrupt, const Tolerance& tolerance = absolute(1e-7)) {
    return run([&](WorkloadBuilder& w) {
      const auto in = w.input<float>(100);
      const auto out = w.output<float>(100);
      w.launch([=, this](Stream /*stream*/) {
        auto values = get(in);
        corrupt(values);
        if (!values.empty()) put(out, values);
      });
      w.expect(out, tolerance, [=](std::size_t i) { return in.at(i); });
    });
  }

  Status with_reference(const std::function<double(Array<float> in, Array<float> out, std::size_t i)>& reference) {
    return run([&](WorkloadBuilder& w) {
      const auto in = w.input<float>(1000);
      const auto out = w.output<float>(1000);
      w.launch([=, this](Stream /*stream*/) { put(out, get(in)); });
      w.expect(out, absolute(1e30), [=](std::size_t i) { return reference(in, out, i); });
    });
  }
};

float above(float value) { return std::nextafter(value, HUGE_VALF); }
float below(float value) { return std::nextafter(value, -HUGE_VALF); }

TEST_F(Built, AbsoluteToleranceIncludesItsBoundOnBothSides) {
  EXPECT_THAT(compare<float>({8.25, 7.75}, {8, 8}, absolute(0.25)), is_passed());
  EXPECT_THAT(compare<float>({above(8.25), 8}, {8, 8}, absolute(0.25)), is_failed("max_abs"));
  EXPECT_THAT(compare<float>({8, below(7.75)}, {8, 8}, absolute(0.25)), is_failed("max_abs"));
}

TEST_F(Built, RelativeToleranceScalesWithTheReferenceAndAllowsNothingAtZero) {
  EXPECT_THAT(compare<float>({10, -6, 0}, {8, -8, 0}, relative(0.25)), is_passed());
  EXPECT_THAT(compare<float>({above(10)}, {8}, relative(0.25)), is_failed("max_rel"));
  EXPECT_THAT(compare<float>({1e-40F}, {0}, relative(0.25)), is_failed("max_rel"));
}

TEST_F(Built, UlpIsTheSpacingOfTheOutputTypeAtTheReference) {
  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  EXPECT_THAT(compare<float>({1 + 0x2p-23F, 0.75F + 0x2p-24F, 2 * tiny}, {1, 0.75, 0}, ulps(2)), is_passed());
  EXPECT_THAT(compare<float>({1 + 0x3p-23F}, {1}, ulps(2)), is_failed("max_ulp is 3 "));
  EXPECT_THAT(compare<float>({0.75F + 0x3p-24F}, {0.75}, ulps(2)), is_failed("max_ulp is 3 "));
  EXPECT_THAT(compare<float>({3 * tiny}, {0}, ulps(2)), is_failed("max_ulp is 3 "));
  EXPECT_THAT((compare<double, long double>({1}, {1 + 0x2p-54L}, ulps(0.5))), is_passed());
  EXPECT_THAT((compare<double, long double>({1}, {1 + 0x3p-54L}, ulps(0.5))), is_failed("max_ulp is 0.75 "));
}

TEST_F(Built, ReferenceOfAClassTypeKeepsItsPrecision) {
  struct Wide {
    explicit operator long double() const { return 1.0L / 3; }
  };
  EXPECT_THAT((compare<double, Wide>({1.0 / 3}, {Wide{}}, ulps(1))), is_passed());
  EXPECT_THAT((compare<double, Wide>({1.0F / 3}, {Wide{}}, ulps(1))), is_failed("max_ulp"));
}

TEST_F(Built, KernelThatReadsItsUninitialisedOutputFails) {
  const auto status = run([&](WorkloadBuilder& w) {
    const auto in = w.input<float>(8);
    const auto out = w.output<float>(8);
    w.launch([=, this](Stream /*stream*/) {
      auto values = get(out);
      std::ranges::transform(values, get(in), values.begin(), [](float old, float x) { return std::fmax(old, x); });
      put(out, values);
    });
    w.expect(out, exact(), [=](std::size_t i) { return in.at(i); });
  });
  EXPECT_THAT(status, is_failed("the kernel may read them"));
}

TEST_F(Built, L2ToleranceBoundsTheRatioOfTheNorms) {
  EXPECT_THAT(compare<float>({3, 2, 2, 2}, {2, 2, 2, 2}, l2(0.25)), is_passed());
  EXPECT_THAT(compare<float>({above(3), 2, 2, 2}, {2, 2, 2, 2}, l2(0.25)), is_failed("l2"));
  EXPECT_THAT(compare<float>({0}, {0}, l2(0.25)), is_passed());
  EXPECT_THAT(compare<float>({1e-30F}, {0}, l2(0.25)), is_failed("l2"));
}

TEST_F(Built, L2ErrorSurvivesSquaresThatADoubleCannotHold) {
  EXPECT_THAT(compare<double>({2e-200}, {1e-200}, l2(1e-6)), is_failed("l2 is 1 "));
  EXPECT_THAT(compare<double>({1.01e155}, {1e155}, l2(1e-6)), is_failed("l2 is 0.01 "));
}

TEST_F(Built, PerElementTermsAddUpAndAnL2TermMustHoldAsWell) {
  const auto mixed = absolute(0.5) + relative(0.25);
  EXPECT_THAT(compare<float>({10.5, 0.5}, {8, 0}, mixed), is_passed());
  EXPECT_THAT(compare<float>({above(10.5), 0}, {8, 0}, mixed), is_failed("max_over_tolerance"));
  EXPECT_THAT(compare<float>({8, above(0.5)}, {8, 0}, mixed), is_failed("max_over_tolerance"));
  EXPECT_THAT(compare<float>({9}, {8}, absolute(1) + l2(0.125)), is_passed());
  EXPECT_THAT(compare<float>({9}, {8}, absolute(1) + l2(0.1)), is_failed("l2"));
  EXPECT_THAT(compare<float>({9}, {8}, absolute(0.9) + l2(0.125)), is_failed("max_abs"));
}

TEST_F(Built, IntegersAreComparedInAllTheirBits) {
  using Word = std::uint64_t;
  constexpr Word large = ~Word{0} - 1;
  EXPECT_THAT((compare<Word, Word>({large}, {large}, exact())), is_passed());
  EXPECT_THAT((compare<Word, Word>({large - 1}, {large}, exact())), is_failed("is 18446744073709551613, expected"));
  EXPECT_THAT((compare<std::uint8_t, int>({0}, {256}, exact())), is_failed());
}

TEST_F(Built, ComplexErrorIsTheModulusOfTheDifference) {
  using Single = std::complex<float>;
  EXPECT_THAT((compare<Single, Single>({{4, 5}}, {{1, 1}}, absolute(5))), is_passed());
  EXPECT_THAT((compare<Single, Single>({{4, above(5)}}, {{1, 1}}, absolute(5))), is_failed("expected 1+1i"));
  EXPECT_THAT((compare<Single, Single>({{1, NAN}}, {{1, 0}}, absolute(5))), is_failed("NaN"));
}

TEST_F(Built, NanInfiniteAndUnwrittenElementsFailUnderAnyTolerance) {
  for (const auto& loose : {absolute(1e300), relative(1e300), ulps(1e300), l2(1e300), ulps(1e300) + absolute(1e300)}) {
    EXPECT_THAT(copy([](Floats& /*values*/) {}, loose), is_passed());
    EXPECT_THAT(copy([](Floats& values) { values[0] = NAN; }, loose), is_failed("is NaN or infinite: element 0"));
    EXPECT_THAT(copy([](Floats& values) { values[99] = HUGE_VALF; }, loose), is_failed("NaN or infinite: element 99"));
    EXPECT_THAT(copy([](Floats& values) { values.pop_back(); }, loose), is_failed("was not written: element 99"));
  }
}

TEST_F(Built, UnwrittenIntegerFailsEvenIfThePoisonIsTheRightValue) {
  const auto writing = [&](std::size_t count, double flops) {
    return run([&](WorkloadBuilder& w) {
      const auto out = w.output<int>(3);
      w.flops(flops);
      w.launch([=, this](Stream /*stream*/) { put(out, std::vector(count, -1)); });
      w.expect(out, exact(), [](std::size_t /*i*/) { return -1; });
    });
  };
  constexpr double too_many_to_repeat = 1e12;
  EXPECT_THAT(writing(3, 0), is_passed());
  EXPECT_THAT(writing(2, 0), is_failed("leave parts unwritten"));
  EXPECT_THAT(writing(3, too_many_to_repeat), is_passed());
  EXPECT_THAT(writing(2, too_many_to_repeat), is_failed("left 4 bytes of the buffer \"out\" unwritten"));
}

TEST_F(Built, FailureSaysWhatIsWrongAndWhere) {
  EXPECT_THAT(copy([](Floats& values) { values.clear(); }), is_failed("nothing was written to the output"));
  EXPECT_THAT(copy([](Floats& values) { values.resize(64); }),
              is_failed("36 of 100 elements were not written, from element 64 to element 99"));
  for (const auto& tolerance : {absolute(1e-7), l2(1e-7)}) {
    EXPECT_THAT(copy([](Floats& values) { values[7] = 5; }, tolerance),
                is_failed("one element is wrong: element 7 (element 7 is 5, expected "));
  }
  EXPECT_THAT(copy([](Floats& values) { std::ranges::reverse(values); }), is_failed("wrong throughout"));
  const auto each = [&](float (*change)(float)) {
    return copy([=](Floats& values) { std::ranges::transform(values, values.begin(), change); });
  };
  EXPECT_THAT(each([](float value) { return value / -4; }), is_failed("the reference scaled by -0.25;"));
  EXPECT_THAT(each([](float value) { return std::round(value * 1024) / 1024; }), is_failed("10 of 24 bits are right"));
}

TEST_F(Built, OutputOfThePreviousInputIsCalledStale) {
  Floats first;
  EXPECT_THAT(copy([&](Floats& values) { values = first = first.empty() ? values : first; }),
              is_failed("execution 1 was right, but in execution 2, the output is stale"));
}

TEST_F(Built, BadReferenceIsAnError) {
  using In = Array<float>;
  EXPECT_THAT(with_reference([](In in, In, std::size_t i) { return in.at(i); }), is_passed());
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    EXPECT_THAT(with_reference([=](In, In, std::size_t i) { return i == 999 ? bad : 0; }),
                is_error("reference that is NaN or infinite at element 999"));
  }
  EXPECT_THAT(with_reference([](In in, In, std::size_t i) { return in.at(i + 1); }), is_error("has no element 1000"));
  EXPECT_THAT(with_reference([](In, In out, std::size_t i) { return out.at(i); }), is_error("has no values to read"));
  EXPECT_THAT(with_reference([](In, In out, std::size_t i) { return out.data()[i]; }), is_error("only inside launch"));
  EXPECT_THAT(compare<float>({1, 1}, {1}, exact()), is_error("has 2 elements, but its reference or generator"));
  EXPECT_THAT(compare<float>({1, 1}, {1, 1, 1}, exact()), is_error("returned 3"));
}

TEST_F(Built, ReferenceSeesAnInputAsItWasFilled) {
  const auto zeroing = [&](bool consumed, bool before_copying) {
    return run([&](WorkloadBuilder& w) {
      const auto in = consumed ? w.consumed_input<float>(50) : w.input<float>(50);
      const auto out = w.output<float>(50);
      w.launch([=, this](Stream /*stream*/) {
        put(out, before_copying ? Floats(50) : get(in));
        put(in, Floats(50));
      });
      w.expect(out, exact(), [=] { return in.values(); });
    });
  };
  EXPECT_THAT(zeroing(true, false), is_passed());
  EXPECT_THAT(zeroing(true, true), is_failed("max_abs"));
  EXPECT_THAT(zeroing(false, false), is_failed("the input in the buffer \"in\" was destroyed"));
}

TEST_F(Built, InPlaceArrayIsRefilledForEveryLaunch) {
  bool works = true;
  const Body sort = [&](WorkloadBuilder& w) {
    const auto keys = w.in_out<int>(50, [](Seed seed, std::size_t i) { return random_bits(seed, i) % 1000000; });
    w.launch([=, this, &works](Stream /*stream*/) {
      auto values = get(keys);
      EXPECT_FALSE(std::ranges::is_sorted(values));
      std::ranges::sort(values);
      if (works) put(keys, values);
    });
    w.description().host_driven = true;
    w.expect(keys, exact(), [=] {
      std::vector sorted(keys.values().begin(), keys.values().end());
      std::ranges::stable_sort(sorted);
      return sorted;
    });
  };
  EXPECT_THAT(run(sort), is_passed());
  EXPECT_THAT(time_case(context, built(sort), "").status, is_passed());
  works = false;
  EXPECT_THAT(run(sort), is_failed("nothing was written to the output"));
}

TEST_F(Built, InputsDifferFromEachOtherAndEveryOutputIsChecked) {
  const auto copying = [&](bool confused) {
    return run([&](WorkloadBuilder& w) {
      const auto first = w.input<std::int16_t>(50);
      const auto second = w.input<std::int16_t>(50);
      const auto out = w.output<std::int16_t>(50);
      const auto other = w.output<std::int16_t>(50).named("other");
      const auto spare = w.scratch<std::int16_t>(50);
      w.launch([=, this](Stream /*stream*/) {
        put(out, get(first));
        put(spare, get(confused ? first : second));
        put(other, get(spare));
      });
      w.expect(out, exact(), [=] { return first.values(); });
      w.expect(other, exact(), [=] { return second.values(); });
    });
  };
  EXPECT_THAT(copying(false), is_passed());
  EXPECT_THAT(copying(true), is_failed("in \"other\", the output is wrong throughout"));
  EXPECT_THAT(copying(true), is_failed("; other.max_abs is"));
}

TEST_F(Built, GeneratorMayReturnAWholeArrayAndReadEarlierInputs) {
  const auto generating = [&](std::size_t count) {
    return run([&](WorkloadBuilder& w) {
      const auto first = w.input<float>(4);
      const auto second = w.input<float>(4, [=](Seed /*seed*/) { return Floats(count, first.at(2)); });
      const auto out = w.output<float>(4);
      w.launch([=, this](Stream /*stream*/) { put(out, get(second)); });
      w.expect(out, exact(), [=](std::size_t /*i*/) { return first.at(2); });
    });
  };
  EXPECT_THAT(generating(4), is_passed());
  EXPECT_THAT(generating(3), is_error("the array \"in2\" has 4 elements"));
}

void declare_negation(WorkloadBuilder& w) {
  const auto shape = w.shape<2>();
  const auto n = shape[0] * shape[1] * w.id().count("batch", 1);
  const auto in = w.input<float>(n);
  const auto out = w.output<double>(n);
  const auto sign = w.in_out<std::int8_t>(1, [](Seed /*seed*/, std::size_t /*i*/) { return 1; });
  w.scratch(100);
  w.flops(7);
  w.launch([](Stream /*stream*/) {});
  w.cpu([=] {
    std::transform(in.data(), in.data() + n, out.data(), std::negate());
    *sign.data() = -1;
  });
  w.expect(out, exact(), [=](std::size_t i) { return -in.at(i); });
  w.expect(sign, exact(), [=](std::size_t i) { return -sign.at(i); });
}

TEST(Builder, DescriptionFollowsFromTheBuffersWithoutAllocatingThem) {
  constexpr std::uint64_t n = std::uint64_t{2} * 1000000 * 3000000;
  const auto gpu = built(declare_negation, "built/1000000x3000000/batch=2").description;
  EXPECT_THAT(gpu.shape, testing::ElementsAre(1000000, 3000000));
  EXPECT_EQ(gpu.flops, 7);
  EXPECT_EQ(gpu.moved_bytes, 12 * n + 2);
  EXPECT_EQ(gpu.min_device_bytes, 12 * n + 101);
  EXPECT_EQ(gpu.max_device_bytes, gpu.min_device_bytes);
  EXPECT_EQ(gpu.baseline, gpu.id + "/impl=cpu");

  const auto cpu = built(declare_negation, gpu.baseline).description;
  EXPECT_EQ(cpu.problem, gpu.problem);
  EXPECT_EQ(cpu.baseline, "");
  EXPECT_EQ(cpu.max_device_bytes, 0U);
  EXPECT_EQ(cpu.host_bytes, gpu.host_bytes + gpu.min_device_bytes);
}

TEST(Builder, CpuVariantNeverOpensTheGpu) {
  WorkerContext context([]() -> Gpu { throw Error("the GPU was opened"); });
  EXPECT_THAT(check_case(context, built(declare_negation, "built/3x5/impl=cpu")).status, is_passed());
}

TEST(Builder, BodyMayOfferFurtherImplementations) {
  const Body body = [](WorkloadBuilder& w) {
    w.id().choice("impl", {"naive", "tiled", "cpu"});
    declare_negation(w);
  };
  EXPECT_EQ(built(body, "built/3x5/impl=tiled").description.baseline, "built/3x5/impl=cpu");
  EXPECT_FALSE(built(body, "built/3x5/impl=cpu").description.on_gpu);
}

TEST(Builder, DeclarationThatWouldCheckNothingIsRefused) {
  const auto zero = [](std::size_t /*i*/) { return 0; };
  const auto declaring = [](const Body& rest, const std::string& id = "built") {
    const Body body = [=](WorkloadBuilder& w) {
      w.launch([](Stream /*stream*/) {});
      rest(w);
    };
    return [=] { built(body, id); };
  };
  const auto expecting = [=](const Tolerance& tolerance, std::size_t count = 1) -> Body {
    return [=](WorkloadBuilder& w) { w.expect(w.output<float>(count), tolerance, zero); };
  };
  EXPECT_NO_THROW(declaring(expecting(exact()))());
  EXPECT_THAT(declaring([](WorkloadBuilder& w) { w.input<float>(1); }), is_refused("has no output"));
  EXPECT_THAT(declaring(expecting(exact(), 0)), is_refused("has no output"));
  EXPECT_THAT(declaring(expecting(exact(), SIZE_MAX / 4 + 2)), is_refused("cannot have"));
  EXPECT_THAT(declaring([](WorkloadBuilder& w) { w.output<float>(1); }), is_refused("\"out\" has no expect"));
  EXPECT_THAT(declaring([](WorkloadBuilder& w) { w.in_out<float>(1); }), is_refused("\"in_out\" has no expect"));
  EXPECT_THAT(declaring([=](WorkloadBuilder& w) { w.expect(w.input<int>(1), exact(), zero); }),
              is_refused("is not an output"));
  EXPECT_THAT(declaring([](WorkloadBuilder& w) { w.launch([](Stream /*stream*/) {}); }), is_refused("twice"));
  EXPECT_THAT(declaring([](WorkloadBuilder& w) { (void)w.input<int>(1).data(); }), is_refused("only inside launch"));
  EXPECT_THAT(declaring(expecting(exact()), "built/impl=cpu"), is_refused("has no CPU variant"));
  EXPECT_THAT([&] { built(expecting(exact())); }, is_refused("built: the workload has no launch"));
  EXPECT_THAT([] { built(declare_negation, "built/8"); }, is_refused("must have 2 dimensions"));
  EXPECT_THAT(declaring(expecting({})), is_refused("empty tolerance"));
  for (const auto make : {absolute, relative, ulps, l2}) {
    for (const double bad : {std::nan(""), HUGE_VAL, -1.0}) {
      EXPECT_THAT(declaring(expecting(make(bad) + make(2))), is_refused("must be finite and not negative"));
    }
  }
}

TEST(Builder, EachPluginRegistersItsOwnWorkloadsInEveryRegistry) {
  const auto number = [](const Registry& registry, const std::string& name) {
    return registry.make("test." + name + "/impl=cpu").description.flops;
  };
  Registry first;
  Registry second;
  first.load_plugin(GPUQUAL_TWO_FILES);
  second.load_plugin(GPUQUAL_BOTH_INTERFACES);
  EXPECT_THAT([&] { number(first, "four"); }, is_refused("one of test.one, test.three, test.two."));
  EXPECT_THAT([&] { number(second, "one"); }, is_refused("one of test.five, test.four."));
  second.load_plugin(GPUQUAL_TWO_FILES);
  int expected = 0;
  for (const auto* name : {"one", "two", "three", "four", "five"}) EXPECT_EQ(number(second, name), ++expected);
  EXPECT_THAT([&] { first.load_plugin(GPUQUAL_TWO_FILES); }, is_refused("defined twice"));
  EXPECT_THAT([&] { return first.make("test.one"); }, is_refused("runs only with impl=cpu"));
}

#ifdef GPUQUAL_REAL_KERNELS
TEST_F(Built, CudaElementTypesHaveTheirOwnUlp) {
  Registry registry;
  registry.load_plugin(GPUQUAL_REAL_KERNELS);
  const auto status = [&](const std::string& id) {
    return check_case(context, registry.make(id + (tests_use_gpu() ? "" : "/impl=cpu"))).status;
  };
  for (const std::string id : {"test.f16/30x33", "test.bf16/30x33", "test.c64/30x33", "test.c128/30x33"}) {
    EXPECT_THAT(status(id), is_passed()) << id;
    EXPECT_THAT(status(id + "/ulps=0.25"), is_failed("max_ulp")) << id;
  }
  if (!tests_use_gpu()) return;
  EXPECT_THAT(status("test.c64/30x33/block=4096"), is_error("launching the kernel"));
}
#endif

}  // namespace
}  // namespace gpuqual
