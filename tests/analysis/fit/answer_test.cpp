#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "gpuqual/rivals.hpp"
#include "report/fit_report.hpp"
#include "suite/id_parts.hpp"
#include "tests/analysis/fit/model_gpu.hpp"

namespace gpuqual::fit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string text_of(const Answer& answer) {
  return fit_text({.answer = answer, .machine = {.gpu = {.state = GpuState::ready}}});
}

std::vector<std::string> offered(const Answer& answer) {
  std::vector<std::string> ids;
  ids.reserve(answer.alternatives.size());
  for (const auto& one : answer.alternatives) ids.push_back(one.need.description.id);
  return ids;
}

TEST(Need, IsEnoughAndNearlyTheLeastWhateverTheTraceMisses) {
  std::mt19937_64 random(1);
  for (int draw = 0; draw < 300; ++draw) {
    ModelGpu gpu;
    const auto work_bytes = random() % (4 * gibibyte);
    gpu.work_bytes = [=](const Description& /*one*/) { return work_bytes; };
    gpu.hidden_bytes = draw % 3 == 1 ? random() % gibibyte : 0;
    gpu.spare_bytes = draw % 3 == 2 ? random() % (work_bytes + 1) : 0;
    const auto id = fmt::format("fft/c2c/f32/1024/batch={}", 1 + random() % 100000);
    const auto truth = gpu.true_need(gpu.describe(id));
    const auto memory_bytes = std::max(truth + random() % (128 * mebibyte), 66 * mebibyte) - 64 * mebibyte;
    const auto found = answer({.id = id, .memory_bytes = memory_bytes, .alternatives = false}, gpu);
    SCOPED_TRACE(draw);
    EXPECT_EQ(found.need.basis, Basis::confirmed);
    EXPECT_GE(found.need.bytes, truth);
    EXPECT_LT(found.need.bytes, truth + std::max(found.need.bytes / 20, 32 * mebibyte));
    EXPECT_EQ(found.exit_status(), truth <= memory_bytes ? 0 : 1);
  }
}

TEST(Need, UsuallyTakesTwoRunsUnderACap) {
  ModelGpu gpu;
  EXPECT_EQ(gpu.ask("fft/c2c/f32/4099/batch=8192").exit_status(), 0);
  EXPECT_EQ(gpu.capped_runs, 2);
}

TEST(Need, TheVerdictNamesThePartThatDoesNotFit) {
  ModelGpu gpu;
  gpu.planning_bytes = [](const Description& one) { return one.min_device_bytes; };
  // 512 MiB of data, 2 GiB of work area, and 512 MiB while planning.
  const auto why = [&](std::uint64_t mib) { return text_of(gpu.ask("fft/c2c/f32/131/batch=256140", mib * mebibyte)); };
  EXPECT_THAT(why(500), HasSubstr("the data alone takes 512 MiB"));
  EXPECT_THAT(why(2000), HasSubstr("a work area of 2,048 MiB does not"));
  EXPECT_THAT(why(3000), HasSubstr("planning takes 512 MiB more"));
  EXPECT_THAT(why(3076), HasSubstr("the code that it loads does not"));
  EXPECT_THAT(why(3086), HasSubstr("FITS"));
}

TEST(Need, BeyondTheGpuThereIsOnlyALowerBound) {
  ModelGpu gpu;
  gpu.capacity_bytes = 4 * gibibyte;
  const auto* id = "fft/c2c/f32/134217729";
  EXPECT_EQ(gpu.ask(id).exit_status(), 1);
  EXPECT_THAT(text_of(gpu.ask(id)), HasSubstr("needs at least 10,240 MiB"));
  EXPECT_EQ(gpu.ask(id, 8 * gibibyte).exit_status(), 1);
  EXPECT_EQ(gpu.ask(id, 40 * gibibyte).exit_status(), 3);
}

TEST(Need, WithoutRunsUnderACapACloseCallHasNoVerdict) {
  ModelGpu gpu;
  gpu.shared = true;
  const auto status = [&](std::uint64_t mib) { return gpu.ask("fft/c2c/f32/4096x4096", mib * mebibyte).exit_status(); };
  EXPECT_THAT((std::vector{status(255), status(280), status(512)}), ElementsAre(1, 3, 0));
}

TEST(Need, WhatGoesWrongUnderACapNeverFitsThereAndIsQuoted) {
  for (const auto outcome : {Outcome::failed, Outcome::error}) {
    ModelGpu gpu;
    gpu.under_any_cap = Status{.outcome = outcome, .reason = "it blew up"};
    const auto capped = gpu.ask("fft/c2c/f32/4096x4096", 8 * gibibyte);
    EXPECT_EQ(capped.exit_status(), 1);
    EXPECT_THAT(text_of(capped), HasSubstr("With 8,192 MiB, it did not just run out of memory: it blew up."));
    const auto whole = gpu.ask("fft/c2c/f32/4096x4096");
    EXPECT_EQ(whole.need.basis, Basis::traced);
    EXPECT_THAT(text_of(whole), HasSubstr("it blew up"));
  }
}

TEST(Need, MemoryThatAnotherJobHeldSaysNothingOfTheCase) {
  ModelGpu gpu;
  gpu.status = [](const Description& /*one*/) { return Status{.outcome = Outcome::skipped, .cause = Cause::busy}; };
  EXPECT_EQ(gpu.ask("fft/c2c/f32/4096x4096", 8 * gibibyte).exit_status(), 3);
}

TEST(Need, AKnownErrorIsNotCalledAWrongAnswer) {
  ModelGpu gpu;
  gpu.status = [](const Description& /*one*/) { return Status{Outcome::known, Cause::call, "it was refused"}; };
  EXPECT_THAT(text_of(gpu.ask("fft/c2c/f32/1024", gibibyte)), HasSubstr("DOES NOT RUN: fft/c2c/f32/1024: it was"));
}

TEST(Need, WhatTheLibraryRulesOutIsNeverRun) {
  ModelGpu gpu;
  const auto found = gpu.ask("fft/c2c/f16/1023");
  EXPECT_EQ(found.exit_status(), 1);
  EXPECT_THAT(text_of(found), HasSubstr("DOES NOT RUN"));
  EXPECT_THAT(gpu.measured, ElementsAre("fft/c2c/f16/1024"));
}

TEST(Alternatives, APrimeIsOfferedItsNeighboursWithAWarning) {
  ModelGpu gpu;
  const auto found = gpu.ask("fft/c2c/f32/4099/batch=8192", 2 * gibibyte);
  EXPECT_THAT(offered(found), ElementsAre("fft/c2c/f32/4116/batch=8192", "fft/c2c/f32/4096/batch=8192",
                                          "fft/c2c/f32/4099/batch=8192/inplace", "fft/c2c/f32/4099/batch=4096"));
  for (const char* words :
       {"4099 is prime", "Bluestein", "5.0 times the memory", "padding changes the transform", "2 calls"}) {
    EXPECT_THAT(text_of(found), HasSubstr(words));
  }
}

TEST(Alternatives, OnlyThoseThatFitAreOffered) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) { return one.min_device_bytes == 0 ? 96 * mebibyte : 512 * mebibyte; };
  EXPECT_THAT(offered(gpu.ask("fft/c2c/f32/8192x8192", gibibyte)), ElementsAre("fft/c2c/f32/8192x8192/impl=staged"));
  EXPECT_THAT(offered(gpu.ask("fft/c2c/f32/8192x8192", 300 * mebibyte)),
              ElementsAre("fft/c2c/f32/8192x8192/budget=134217728/impl=staged"));
}

TEST(Alternatives, EachFamilyIsOfferedWhatItHas) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) {
    return one.id == "ramp/f32/2049x4096/impl=padded" ? 256 * mebibyte : 0;
  };
  EXPECT_THAT(offered(gpu.ask("ramp/f32/2049x4096/impl=padded", 300 * mebibyte)),
              ElementsAre("ramp/f32/2049x4096", "ramp/f32/2049x4096/factor=7/impl=padded",
                          "ramp/f32/2049x4096/factor=13/impl=padded"));
  EXPECT_THAT(offered(gpu.ask("dense/getrf/f64/32/batch=150000", 500 * mebibyte)),
              ElementsAre("dense/getrf/f64/32/batch=50000"));
  EXPECT_THAT(offered(gpu.ask("rbf/job/f64/200x200x200", 4 * gibibyte)),
              Contains("rbf/job/f64/200x200x200/points=4000000"));
  EXPECT_THAT(offered(gpu.ask("machine/copy")), IsEmpty());
}

TEST(Alternatives, AMethodKeepsTheOtherOptionsAndDropsThoseThatItDoesNotTake) {
  ModelGpu gpu;
  gpu.ask("windows/correlate/f32/2353x1430/chunk=50000000/pad=3");
  EXPECT_THAT(gpu.measured, Contains("windows/correlate/f32/2353x1430/pad=3/impl=fused"));
  gpu.ask("ramp/f32/2049x4096/factor=7/impl=padded");
  EXPECT_THAT(gpu.measured, Contains("ramp/f32/2049x4096"));
  gpu.ask("rbf/job/f64/40x40x40/k=30/impl=cublas");
  EXPECT_THAT(gpu.measured, Contains("rbf/job/f64/40x40x40/k=30"));
}

TEST(Alternatives, OnlyTheStatedOptionsAreChanged) {
  ModelGpu gpu;
  const auto* id = "fft/c2c/f32/8192x8192/batch=2";
  answer({.id = id, .options = {.methods = {"fft/c2c/f32/8192x8192/batch=2/work=caller", "no/such/case"}}}, gpu);
  EXPECT_THAT(gpu.measured, ElementsAre(id, "fft/c2c/f32/8192x8192/batch=2/work=caller"));
}

TEST(Alternatives, TheOptionsAreNotLeftInTheDescriptionThatARunRecords) {
  EXPECT_THAT(ModelGpu().describe("ramp/f32/2049x4096/impl=padded").traits,
              Not(Contains(testing::Key(testing::StartsWith("fit.")))));
}

TEST(Alternatives, AHugeArrayIsNotPinnedToMeasureIt) {
  ModelGpu gpu;
  const auto found = gpu.ask("fft/c2c/f32/131072x131072");
  EXPECT_THAT(offered(found), ElementsAre("fft/c2c/f32/131072x131072/impl=staged"));
  EXPECT_THAT(gpu.measured, Not(Contains(HasSubstr("staged"))));
  EXPECT_THAT(text_of(found), HasSubstr("marks a lower bound"));
}

TEST(Alternatives, ASizeThatSavesMemoryButIsSlowerIsNotOffered) {
  ModelGpu gpu;
  gpu.slowness = [](const Description& one) { return one.shape.front() == 4116 ? 20 : 1; };
  EXPECT_THAT(offered(gpu.ask("fft/c2c/f32/4099")), ElementsAre("fft/c2c/f32/4096", testing::EndsWith("inplace")));
}

TEST(Alternatives, APaddedSizeMustBeFasterAsAWholeAndNotOnlyForEachElement) {
  ModelGpu gpu;
  const auto at = [&](double slowness) {
    gpu.slowness = [=](const Description& one) { return one.shape.front() == 11 ? slowness : 1; };
    return offered(gpu.ask("fft/c2c/f32/11x11x11"));
  };
  // Padding adds 30% to the elements.
  EXPECT_THAT(at(1.25), Not(Contains("fft/c2c/f32/12x12x12")));
  EXPECT_THAT(at(1.6), Contains("fft/c2c/f32/12x12x12"));
}

TEST(Alternatives, NoSizeOfferedForACaseThatFitsIsSlowerOrNeedsMoreForEachElement) {
  std::mt19937_64 random(2);
  int sizes = 0;
  for (int draw = 0; draw < 300; ++draw) {
    ModelGpu gpu;
    const auto noise = [salt = random()](const Description& one, std::uint64_t kind) {
      return std::mt19937_64(salt + 2 * one.elements + kind)() % 4;
    };
    gpu.work_bytes = [&](const Description& one) { return one.min_device_bytes * noise(one, 0) / 2; };
    gpu.slowness = [&](const Description& one) { return static_cast<double>(1 + noise(one, 1)); };
    const auto found = gpu.ask(fmt::format("fft/c2c/f32/{}x{}", 9 + random() % 3000, 9 + random() % 3000));
    const auto per_element = [](const Need& need, auto figure) {
      return static_cast<double>(figure.value()) / static_cast<double>(need.description.elements);
    };
    const auto& own = found.need;
    for (const auto& one : found.alternatives) {
      if (!one.changes_size()) continue;
      ++sizes;
      const auto& other = one.need;
      SCOPED_TRACE(other.description.id + " for " + own.description.id);
      EXPECT_LE(other.probe_result.time_ms, own.probe_result.time_ms);
      EXPECT_LE(per_element(other, other.probe_result.time_ms), 1.001 * per_element(own, own.probe_result.time_ms));
      EXPECT_LE(per_element(other, other.memory().peak_bytes), 1.06 * per_element(own, own.memory().peak_bytes));
    }
  }
  EXPECT_GT(sizes, 100);
}

TEST(Alternatives, HalfPrecisionIsOfferedAPowerOfTwoForASizeWithSmallFactors) {
  EXPECT_THAT(offered(ModelGpu().ask("fft/c2c/f16/1000")), ElementsAre("fft/c2c/f16/1024"));
}

TEST(Alternatives, ARivalRoutineIsOfferedIfItNeedsLessOrIfTheCaseFails) {
  const std::string batched = "dense/gemm/f32/8";
  const auto is_batched = [&](const Description& one) { return one.id == batched; };
  ModelGpu gpu;
  gpu.amend = [](Description& one) { set_rivals(one, {"gemm", "gemm/unbatched", "nosuchroutine"}); };
  EXPECT_THAT(offered(gpu.ask(batched)), testing::IsEmpty());
  gpu.status = [&](const Description& one) {
    return Status{.outcome = is_batched(one) ? Outcome::error : Outcome::passed};
  };
  EXPECT_THAT(offered(gpu.ask(batched)), ElementsAre(batched + "/unbatched"));
  gpu.status = [](const Description& /*one*/) { return Status{.outcome = Outcome::passed}; };
  gpu.work_bytes = [&](const Description& one) { return is_batched(one) ? 4 * gibibyte : mebibyte; };
  EXPECT_THAT(offered(gpu.ask(batched)), ElementsAre(batched + "/unbatched"));
}

TEST(Alternatives, AProductIsOfferedAWorkspaceThatLeavesRoomForTheHandle) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) {
    return 64 * mebibyte + count_in(one.id, "workspace").value_or(32 * mebibyte);
  };
  // The matrices take 96 MiB.
  EXPECT_THAT(offered(gpu.ask("matmul/f16/4096x4096x4096/api=gemmex", 190 * mebibyte)),
              ElementsAre("matmul/f16/4096x4096x4096/api=gemmex/workspace=8388608"));
}

TEST(Alternatives, AWorkspaceThatIsCalledSmallerIsSmaller) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) { return one.id.ends_with("=65536") ? gibibyte : 0; };
  EXPECT_THAT(offered(gpu.ask("matmul/f16/64x64x64/workspace=65536", gibibyte)),
              ElementsAre("matmul/f16/64x64x64/workspace=32768"));
}

TEST(Need, AWorkspaceAmongACasesBuffersIsNotCalledData) {
  Need need{.description = ModelGpu().describe("matmul/f16/4096x4096x4096/api=gemmex"),
            .basis = Basis::traced,
            .bytes = 192 * mebibyte};
  need.probe_result.run.memory = {.data_bytes = 128 * mebibyte, .held_bytes = need.bytes, .peak_bytes = need.bytes};
  EXPECT_EQ(parts_of(need).data_bytes, 96 * mebibyte);
  EXPECT_EQ(parts_of(need).work_bytes, 96 * mebibyte);
}

/// Finds the largest value that fits by trying every one.
std::uint64_t truly_largest(ModelGpu& gpu, const std::string& pattern, std::uint64_t from, std::uint64_t bytes) {
  while (gpu.true_need(gpu.describe(fmt::format(fmt::runtime(pattern), from))) > bytes) --from;
  return from;
}

TEST(Largest, ACubeIsFoundAboveSizesThatDoNotFit) {
  ModelGpu gpu;
  for (const std::uint64_t mib : {300, 1024, 1700, 5000}) {
    const auto found = gpu.ask_largest("fft/c2c/f32/64x64x64", mib * mebibyte);
    EXPECT_EQ(found.largest.value().value, truly_largest(gpu, "fft/c2c/f32/{0}x{0}x{0}", 800, mib * mebibyte));
    EXPECT_THAT(text_of(found), HasSubstr("No larger one fits."));
    EXPECT_EQ(found.exit_status(), 0);
  }
}

TEST(Largest, ASquareFarBelowTheBoundOfItsDataIsFound) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) {
    return one.min_device_bytes * (std::stoull(one.traits.at(factor_trait)) > 127 ? 8 : 1) / 2;
  };
  const auto found = gpu.ask_largest("fft/c2c/f32/8192x4096", gibibyte);
  EXPECT_EQ(found.largest.value().value, truly_largest(gpu, "fft/c2c/f32/{0}x{0}", 8192, gibibyte));
  EXPECT_LT(gpu.measured.size(), 100U);
  EXPECT_THAT(text_of(found), HasSubstr("may fit too"));
}

TEST(Largest, ALoneFastSizeAboveAllOthersIsFound) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& one) { return one.shape.front() == 7776 ? 0 : one.min_device_bytes; };
  EXPECT_EQ(gpu.ask_largest("fft/c2c/f32/64x64", gibibyte).need.description.id, "fft/c2c/f32/7776x7776");
}

TEST(Largest, ABatchIsVariedIfTheIdNamesOne) {
  ModelGpu gpu;
  const auto found = gpu.ask_largest("fft/c2c/f32/4099/batch=1", gibibyte);
  EXPECT_EQ(found.largest.value().value, truly_largest(gpu, "fft/c2c/f32/4099/batch={}", 4000, gibibyte));
  EXPECT_EQ(gpu.ask_largest("dense/getrf/f64/32/batch=9", gibibyte).largest.value().varied, "batch");
}

TEST(Largest, AFamilyMayHaveAMinimumSize) {
  ModelGpu gpu;
  const auto found = gpu.ask_largest("windows/extract/f32/2353x1430/window=512", 64 * mebibyte);
  EXPECT_EQ(found.largest.value().value,
            truly_largest(gpu, "windows/extract/f32/{0}x{0}/window=512", 2000, 64 * mebibyte));
}

TEST(Largest, AFamilyMayHaveAMaximumSizeBelowTheLongestAxis) {
  ModelGpu gpu;
  EXPECT_EQ(gpu.ask_largest("ramp/f32/40000x2048", 40 * gibibyte).need.description.id, "ramp/f32/32768x32768");
  EXPECT_EQ(gpu.measured.size(), 1U);
}

TEST(Largest, ALibraryThatCanUseLessMemoryIsRunAtTheLimit) {
  ModelGpu gpu;
  gpu.work_bytes = [](const Description& /*one*/) { return 400 * mebibyte; };
  gpu.spare_bytes = 400 * mebibyte;
  EXPECT_EQ(gpu.ask_largest("fft/c2c/f32/1024/batch=1", gibibyte).largest.value().value,
            truly_largest(gpu, "fft/c2c/f32/1024/batch={}", 65536, gibibyte));
}

TEST(Largest, AnErrorIsNotMistakenForRunningOutOfMemory) {
  ModelGpu gpu;
  gpu.status = [](const Description& /*one*/) { return Status{.reason = "it blew up"}; };
  for (const char* id : {"fft/c2c/f32/1024/batch=1", "fft/c2c/f32/1024"}) {
    const auto found = gpu.ask_largest(id, gibibyte);
    EXPECT_EQ(found.exit_status(), 3);
    EXPECT_THAT(text_of(found), HasSubstr("it blew up"));
  }
  EXPECT_LE(gpu.measured.size(), 32U);
}

TEST(Largest, SizesThatTheLibraryRulesOutDoNotEndTheSearch) {
  ModelGpu gpu;
  for (const auto& [type, multiple] : {std::pair("e4m3", 16U), {"i8", 4U}, {"f16", 1U}}) {
    const auto pattern = fmt::format("matmul/{}/{{0}}x{{0}}x{{0}}/transa", type);
    const auto found = gpu.ask_largest(fmt::format(fmt::runtime(pattern), 64), 100 * mebibyte);
    EXPECT_EQ(found.largest.value().value, truly_largest(gpu, pattern, 5200, 100 * mebibyte) / multiple * multiple);
  }
}

TEST(Largest, ABlasRoutineStopsAtItsMemoryOrAtTheLimitOfAnInt) {
  ModelGpu gpu;
  for (const std::string routine : {"gemv", "syrk", "trmm"}) {
    const auto found = gpu.ask_largest("dense/" + routine + "/f32/64", 64 * mebibyte);
    EXPECT_EQ(found.largest.value().value, truly_largest(gpu, "dense/" + routine + "/f32/{}", 4096, 64 * mebibyte));
  }
  EXPECT_EQ(gpu.ask_largest("dense/scal/f32/64", 9 * gibibyte).need.description.id, "dense/scal/f32/2147483647");
}

TEST(Largest, WhatTheGpuDoesNotSupportIsNotBlamedOnMemory) {
  ModelGpu gpu;
  gpu.status = [](const Description& /*one*/) { return Status{Outcome::skipped, Cause::unsupported, "needs transa"}; };
  EXPECT_THAT(text_of(gpu.ask_largest("matmul/e4m3/64x64x64", gibibyte)), HasSubstr("needs transa"));
}

TEST(Largest, WhereNothingFitsItSaysSo) {
  ModelGpu gpu;
  EXPECT_EQ(gpu.ask_largest("fft/c2c/f32/8192x8192/batch=2", 512 * mebibyte).exit_status(), 1);
  EXPECT_EQ(gpu.ask_largest("fft/c2c/f32/1024/batch=2", 8 * mebibyte).exit_status(), 1);
  EXPECT_THROW(gpu.ask_largest("machine/copy", gibibyte), UsageError);
  EXPECT_THROW(gpu.ask_largest("fft/c2c/f32/64x64/impl=staged", gibibyte), UsageError);
}

TEST(Json, ThePartsAddUpToTheNeed) {
  ModelGpu gpu;
  gpu.planning_bytes = [](const Description& /*one*/) { return 100 * mebibyte; };
  const auto json = nlohmann::json::parse(fit_json({.answer = gpu.ask("fft/c2c/f32/262x4096", 64 * mebibyte)}));
  std::uint64_t sum = 0;
  for (const char* part : {"data_bytes", "work_bytes", "planning_bytes", "other_bytes"})
    sum += json[part].get<std::uint64_t>();
  EXPECT_EQ(json["need_bytes"], sum);
  EXPECT_EQ(json["fits"], false);
  EXPECT_EQ(json["factors"][0], nlohmann::json({2, 131}));
  EXPECT_TRUE(json["context_bytes"].is_null());
}

}  // namespace
}  // namespace gpuqual::fit
