#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "harness/live_case.hpp"
#include "harness/worker_context.hpp"
#include "tests/support/described.hpp"
#include "tests/support/gpu_main.hpp"
#include "workloads/fft/cases/request.hpp"
#include "workloads/fft/reference/view.hpp"

// These tests corrupt one scalar of a correct output, which comes from FFTW, or from cuFFT with --on-gpu.
namespace gpuqual {
namespace {

using testing::HasSubstr;

/// Executes a case, and gives access to its output.
class Executed {
 public:
  explicit Executed(const std::string& form)
      : transform_(transform_of(form)),
        array_(transform_.array(fft::Side::output)),
        live_(make("fft/" + form + (tests_use_gpu() ? "" : "/impl=fftw")), {.device = device()}) {
    EXPECT_FALSE(live_.allocate().has_value());
    live_.plan();
    live_.prepare(1);
    live_.launch();
  }

  [[nodiscard]] std::uint64_t elements() const { return array_.elements(); }
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t element) const {
    return array_.offset(array_.point(element)) * array_.components;
  }

  /// Estimates the RMS of the output's scalars from a sample.
  [[nodiscard]] double rms() const {
    constexpr std::uint64_t samples = 500;
    double squares = 0;
    for (std::uint64_t index = 0; index < samples; ++index) {
      squares += std::pow(load(offset_of(random_bits(1, index) % elements())), 2);
    }
    return std::sqrt(squares / samples);
  }

  [[nodiscard]] double load(std::uint64_t offset) const {
    double storage = 0;
    output().read(offset * bytes(), std::as_writable_bytes(std::span(&storage, 1)).first(bytes()));
    return fft::Scalars{&storage, transform_.precision}.load(0);
  }

  /// Verifies the output with one scalar changed, and then restores that scalar.
  Verification with(std::uint64_t offset, double value) {
    double storage = 0;
    fft::Scalars{&storage, transform_.precision}.store(0, value);
    return with(offset, std::as_bytes(std::span(&storage, 1)).first(bytes()));
  }

  Verification with(std::uint64_t offset, std::span<const std::byte> corrupted) {
    std::vector<std::byte> former(corrupted.size());
    output().read(offset * bytes(), former);
    output().write(offset * bytes(), corrupted);
    auto result = verify();
    output().write(offset * bytes(), former);
    return result;
  }

  Verification verify() { return live_.verify(); }

 private:
  static fft::Transform transform_of(const std::string& form) {
    CaseId id("fft/" + form);
    return fft::read_request(id).transform;
  }

  static Device* device() {
    static WorkerContext context;
    if (tests_use_gpu() && !context.gpu().device) throw Error(context.gpu().info.problem);
    return tests_use_gpu() ? context.gpu().device.get() : nullptr;
  }

  [[nodiscard]] std::size_t bytes() const { return transform_.scalar_bytes(); }
  [[nodiscard]] Buffer& output() const {
    return *const_cast<GuardedBuffer*>(live_.buffers().with_roles({Role::output, Role::in_out}).front());
  }

  fft::Transform transform_;
  fft::Array array_;
  LiveCase live_;
};

bool all_pass(const Verification& result) { return std::ranges::all_of(result.checks, passes); }

void expect_each_corrupted_element_found(const std::string& form) {
  SCOPED_TRACE(form);
  Executed executed(form);
  ASSERT_TRUE(all_pass(executed.verify()));
  const auto error = 0.001 * executed.rms();
  const auto elements = executed.elements();
  for (const auto element : {std::uint64_t{0}, elements - 1, random_bits(2, form.size()) % elements}) {
    const auto offset = executed.offset_of(element);
    auto result = executed.with(offset, executed.load(offset) + error);
    EXPECT_FALSE(all_pass(result)) << element;
    EXPECT_EQ(result.observations["worst_element"], std::to_string(element));
    EXPECT_THAT(result.observations["diagnosis"], HasSubstr("one element is wrong"));
  }
}

TEST(CorruptedOutput, EachMethodFindsAThousandthOfTheRmsInTheFirstTheLastAndARandomElement) {
  for (const auto* kind : {"c2c/f32", "r2c/f32", "c2r/f32", "c2c/f64"}) {
    for (const auto* shape : {"1001", "8/batch=99", "6x5x8/inplace", "6x10/batch=3/istride=2/onembed=7x13"}) {
      for (const auto* method : {"fftw", "closed_form"}) {
        expect_each_corrupted_element_found(fmt::format("{}/{}/reference={}", kind, shape, method));
      }
    }
  }
}

// On the GPU, these outputs have over 2^31 scalars, and checking them takes more than one launch.
TEST(CorruptedOutput, ClosedFormFindsTheSameInALargeOutput) {
  const auto forms = tests_use_gpu()
                         ? std::vector{"1162261467/inplace", "1024/batch=1048577/inplace", "1024x1024x1080/inplace"}
                         : std::vector{"16/batch=8193", "32x32x64"};
  for (const auto* form : forms)
    expect_each_corrupted_element_found(fmt::format("c2c/f32/{}/reference=closed_form", form));
}

TEST(CorruptedOutput, AnElementThatIsPoisonOrNanFails) {
  for (const std::string method : {"fftw", "closed_form"}) {
    Executed executed("c2c/f32/16/batch=3/ostride=2/reference=" + method);
    const auto offset = executed.offset_of(17);
    EXPECT_FALSE(all_pass(executed.with(offset, std::nan("")))) << method;
    EXPECT_EQ(executed.with(offset, std::vector(8, std::byte{0xff})).observations["diagnosis"],
              "one element was not written: element 1 of batch member 1");
  }
}

TEST(CorruptedOutput, AWriteInAnyKindOfGapFails) {
  const std::vector<std::pair<std::string, std::uint64_t>> gaps{{"c2c/f32/8/ostride=2", 2},
                                                                {"c2c/f32/8/ostride=2", 31},
                                                                {"c2r/f64/8/batch=2/odist=9", 8},
                                                                {"r2c/f32/4x6/onembed=4x5", 9},
                                                                {"c2r/f32/4x6/inplace/inembed=4x5", 8},
                                                                {"c2c/f32/8/ostride=2/reference=closed_form", 3}};
  for (const auto& [form, offset] : gaps) {
    Executed executed(form);
    ASSERT_TRUE(all_pass(executed.verify())) << form;
    auto result = executed.with(offset, 0);
    EXPECT_FALSE(all_pass(result)) << form;
    EXPECT_THAT(result.observations["diagnosis"], HasSubstr("between the elements")) << form;
    // Copying the input's gaps or the work area would leave poison in the gap.
    EXPECT_FALSE(all_pass(executed.with(offset, std::vector(4, std::byte{0xff})))) << form;
  }
}

}  // namespace
}  // namespace gpuqual
