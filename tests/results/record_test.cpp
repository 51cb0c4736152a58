#include "results/record.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <limits>
#include <set>

#include "results/fields.hpp"
#include "results/json_lines.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using test::usage_error_of;
using testing::HasSubstr;
using Table = std::vector<std::pair<std::string, std::string>>;

constexpr double inf = std::numeric_limits<double>::infinity();

RunHeader header() { return {.started = "noon", .cases = {{{.id = "a"}, true}, {{.id = "b"}, false}}}; }

CheckResult checked(const std::string& id, Outcome outcome = Outcome::passed, Cause cause = Cause::none) {
  CheckResult result;
  result.id = id;
  result.status = {.outcome = outcome, .cause = cause};
  return result;
}

TimingResult timed(int round, Outcome outcome = Outcome::passed, bool disturbed = false) {
  TimingResult result;
  result.id = "a";
  result.status.outcome = outcome;
  result.round = round;
  result.disturbed = disturbed;
  return result;
}

TEST(JsonLines, StoredCheckIsWrittenAgainAsItWasRead) {
  const std::string line =
      R"({"type":"check","id":"a","outcome":"failed","cause":"call","reason":"two\nlines","repeat":"gpuqual run a",)"
      R"("checks":[{"metric":"l2","value":"nan","limit":"inf","execution":1},)"
      R"({"metric":"max","value":"-inf","limit":1.1920928955078125e-07,"execution":2}],)"
      R"("conditions":{"other_processes":1,"others_bytes":2,"throttles":["power"],"sm_clock_mhz":3,"temperature_c":4},)"
      R"("observations":{"reference":"FFTW"},"memory":{"method":"traced","data_bytes":18446744073709551615,)"
      R"("reported_bytes":0,"held_bytes":5,"peak_bytes":6,"leaked_bytes":7,"process_bytes":8},)"
      R"("first_plan_ms":0.1,"digest":"ff"})";
  const auto entry = decode_entry(line).value();
  const auto& result = std::get<CheckResult>(entry);
  EXPECT_TRUE(std::isnan(result.checks.at(0).value));
  EXPECT_EQ(result.checks.at(0).limit, inf);
  EXPECT_EQ(result.checks.at(1).value, -inf);
  EXPECT_EQ(result.memory.peak_bytes, 6U);
  EXPECT_EQ(encode(entry), line);
}

TEST(JsonLines, EveryOtherTypeOfLineIsWrittenAgainAsItWasRead) {
  const std::string timing =
      R"({"type":"timing","id":"a","outcome":"passed","conditions":{"other_processes":0,"others_bytes":0},"round":2,)"
      R"("method":"gated","samples_ms":[0.30000000000000004,"inf"],"plan_ms":1.0,"upload_ms":2.0,"download_ms":3.0,)"
      R"("disturbed":true})";
  const std::vector<std::string> lines{
      timing, R"({"type":"libraries","libraries":[{"name":"cufft","version":"12","path":"/l","from_toolkit":true}]})",
      R"({"type":"incident","reason":"wedged"})", R"({"type":"end","time":"noon"})",
      encode(Entry(Resumed{.time = "noon", .machine = {.gpu = {.state = GpuState::ready}}}))};
  for (const auto& line : lines) EXPECT_EQ(encode(decode_entry(line).value()), line);
}

TEST(JsonLines, EveryOutcomeAndCauseSurvives) {
  for (const auto outcome : {Outcome::passed, Outcome::failed, Outcome::error, Outcome::skipped, Outcome::known}) {
    for (const auto cause : {Cause::none, Cause::no_gpu, Cause::too_large, Cause::busy, Cause::unsupported, Cause::call,
                             Cause::crash, Cause::timeout}) {
      const auto status = decode_reply(encode(Reply{.check = checked("a", outcome, cause)})).check.value().status;
      EXPECT_TRUE(status.outcome == outcome && status.cause == cause) << name_of(outcome) << ' ' << name_of(cause);
    }
  }
}

TEST(JsonLines, HeaderKeepsFalseAndZeroApartFromUnknown) {
  auto written = header();
  written.cases[0].description.on_gpu = false;
  written.machine.gpu.ecc = false;
  written.machine.gpu.l2_bytes = 0;
  written.machine.host.environment["CUDA_VISIBLE_DEVICES"] = "";
  const auto read = decode_header(encode(written));
  EXPECT_FALSE(read.cases.at(0).description.on_gpu);
  EXPECT_TRUE(read.machine.gpu.ecc.has_value() && read.machine.gpu.l2_bytes.has_value());
  EXPECT_FALSE(read.machine.gpu.mig.has_value() || read.machine.gpu.memory_bytes.has_value());
  EXPECT_EQ(read.machine.host.environment.size(), 1U);
  EXPECT_EQ(encode(read), encode(written));
}

template <class... Structs>
void expect_distinct_fields() {
  const auto expect = [](auto value) {
    std::set<std::string> names{"type"};
    std::set<const void*> members;
    fields(value, [&](const char* name, const auto& member) {
      EXPECT_TRUE(names.insert(name).second && members.insert(&member).second) << name;
    });
  };
  (expect(Structs{}), ...);
}

TEST(JsonLines, NoTwoFieldsShareANameOrAMember) {
  expect_distinct_fields<SelectedCase, CheckResult, TimingResult, MemoryUse, Conditions, GpuInfo, HostInfo, BuildInfo,
                         Machine, RunSettings, RunHeader, Reply>();
}

TEST(JsonLines, UnknownFieldsAndTypesAreIgnored) {
  const auto entry = decode_entry(R"({"new":[{}],"type":"check","id":"a","outcome":"passed","memory":{"new":1}})");
  EXPECT_EQ(encode(entry.value()), encode(Entry(checked("a"))));
  EXPECT_FALSE(decode_entry(R"({"type":"new"})").has_value());
}

TEST(JsonLines, ResultWithoutAnOutcomeIsAnError) {
  EXPECT_TRUE(decode_reply(R"({"check":{"id":"a"}})").check.value().status.bad());
}

TEST(JsonLines, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(decode_reply(encode(Reply{.refusal = "x\xffy"})).refusal, "x\ufffdy");
}

TEST(JsonLines, MalformedLineIsAUsageError) {
  for (const char* line :
       {"", "[]", "{}", R"({"type":1})", R"({"type":"check","outcome":"fine"})", R"({"type":"check","checks":{}})",
        R"({"type":"check","checks":[7]})", R"({"type":"check","checks":[{"value":"small"}]})"}) {
    EXPECT_NE(usage_error_of([&] { decode_entry(line); }), "") << line;
  }
}

TEST(RunEntries, LaterCheckReplacesASkipButNeverAFailure) {
  for (const auto first : {Outcome::skipped, Outcome::failed, Outcome::error}) {
    gpuqual::Run run(header());
    run.apply(checked("a", first));
    run.apply(checked("a"));
    EXPECT_EQ(run.find("a")->deciding_result()->status.outcome, first == Outcome::skipped ? Outcome::passed : first);
  }
}

TEST(RunEntries, CheckIsNeededUntilReachedOnAGpuThatIsNotBusy) {
  gpuqual::Run run(header());
  const auto& record = *run.find("a");
  EXPECT_EQ(record.deciding_result(), nullptr);
  EXPECT_TRUE(record.needs_check());
  run.apply(checked("a", Outcome::skipped, Cause::busy));
  EXPECT_TRUE(record.needs_check());
  run.apply(checked("a", Outcome::skipped, Cause::too_large));
  EXPECT_FALSE(record.needs_check() || record.needs_round(1));
}

TEST(RunEntries, RoundIsNeededUntilItRanUndisturbed) {
  gpuqual::Run run(header());
  const auto& record = *run.find("a");
  EXPECT_FALSE(record.needs_round(1));
  run.apply(checked("a"));
  run.apply(checked("b"));
  EXPECT_FALSE(run.find("b")->needs_round(1));
  for (const auto& round : {timed(1, Outcome::skipped), timed(1, Outcome::passed, true)}) {
    run.apply(round);
    EXPECT_TRUE(record.needs_round(1));
  }
  run.apply(timed(1));
  EXPECT_FALSE(record.needs_round(1));
  EXPECT_TRUE(record.needs_round(2));
  EXPECT_EQ(record.rounds.size(), 1U);
}

TEST(RunEntries, OneFailedRoundDecidesTheCaseForGood) {
  gpuqual::Run run(header());
  for (const auto& entry : std::vector<Entry>{checked("a"), timed(1, Outcome::failed), timed(1), checked("a")}) {
    run.apply(entry);
  }
  EXPECT_EQ(run.find("a")->deciding_result()->status.outcome, Outcome::failed);
  EXPECT_FALSE(run.find("a")->needs_round(2));
}

TEST(RunEntries, ResumingReopensTheRunAndKeepsItsHistory) {
  gpuqual::Run run(header());
  run.apply(Incident{"wedged"});
  run.apply(LibrariesSeen{{{.name = "cufft"}}});
  run.apply(Finished{});
  EXPECT_TRUE(run.finished());
  run.apply(Resumed{.machine = {.gpu = {.uuid = "second"}}});
  EXPECT_FALSE(run.finished());
  EXPECT_EQ(run.incidents(), std::vector<std::string>{"wedged"});
  EXPECT_NE(find_library(run.libraries(), "cufft"), nullptr);
  EXPECT_EQ(run.latest_gpu().uuid, "second");
  EXPECT_EQ(run.machine().gpu.uuid, "");
}

class RecordFile : public testing::Test {
 protected:
  [[nodiscard]] std::string contents() const { return read_if_present(file); }

  test::Scratch scratch;
  std::filesystem::path file = scratch / record_name;
  std::string first = encode(header()) + "\n";
  std::string second = encode(Entry(checked("a"))) + "\n";
  std::string last = encode(Entry(Finished{"one"})) + "\n";
};

TEST_F(RecordFile, EachLineIsReadableOnceAppended) {
  const auto directory = scratch / "new/run";
  Record record(directory);
  record.start(header());
  record.append(checked("a"));
  EXPECT_EQ(read_if_present(directory / record_name), first + second);
  EXPECT_FALSE(read_run(directory).find("a")->needs_check());
  EXPECT_FALSE(read_run(directory / record_name).finished());
  EXPECT_EQ(run_directory(directory / record_name), directory);
  EXPECT_EQ(run_directory(record_name), ".");
}

TEST_F(RecordFile, CutAtAnyByteKeepsItsWholeLinesAndCanBeCompleted) {
  const auto whole = first + second;
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    scratch.write(record_name, whole.substr(0, size));
    Record record(scratch.path());
    ASSERT_EQ(record.holds_run(), size >= first.size() - 1) << size;
    if (!record.holds_run()) record.start(header());
    ASSERT_EQ(read_run(file).find("a")->needs_check(), size < whole.size() - 1) << size;
    if (record.run().find("a")->needs_check()) record.append(checked("a"));
    record.append(Incident{});
    ASSERT_EQ(contents(), whole + "{\"type\":\"incident\"}\n") << size;
  }
}

TEST_F(RecordFile, ZerosLeftByAPowerCutAreATruncatedLine) {
  scratch.write(record_name, first + second + std::string(100, '\0'));
  Record(scratch.path()).append(Finished{"one"});
  EXPECT_EQ(contents(), first + second + last);
}

TEST_F(RecordFile, WindowsLineEndsAndBlankLinesDoNoHarm) {
  scratch.write(record_name, "\ufeff" + replace_all(first + second + last + "\n", "\n", "\r\n"));
  EXPECT_TRUE(read_run(file).finished());
}

TEST_F(RecordFile, DamagedOrForeignFileIsRefusedAndLeftAlone) {
  const Table refused{{first + "{\"type\":\"che\n" + last, "results.jsonl:2: "},
                      {first + second + encode(Entry(checked("z"))) + "\n", ":3: \"z\" is not among the cases"},
                      {first + first, "results.jsonl:2: "},
                      {"{\"format\":2}\n", "it has format 2"},
                      {R"({"format":2,"started":"noon"})", "it has format 2"},
                      {R"({"loss":0.5})", "not the record of a run"},
                      {"my notes", "results.jsonl:1: "}};
  for (const auto& [bytes, cause] : refused) {
    scratch.write(record_name, bytes);
    EXPECT_THAT(usage_error_of([&] { read_run(file); }), HasSubstr(cause));
    EXPECT_THAT(usage_error_of([&] { Record(scratch.path()).start(header()); }), HasSubstr(cause));
    EXPECT_EQ(contents(), bytes);
  }
}

TEST_F(RecordFile, PathWithoutARunIsAUsageError) {
  EXPECT_THAT(usage_error_of([&] { read_run(scratch.path()); }), HasSubstr("cannot read"));
  EXPECT_THAT(usage_error_of([&] { read_run(scratch / std::string(300, 'a')); }), HasSubstr("cannot read"));
  scratch.write(record_name, "");
  EXPECT_THAT(usage_error_of([&] { read_run(file); }), HasSubstr("holds no run"));
  EXPECT_THAT(usage_error_of([&] { Record(file / "run").start(header()); }), HasSubstr("cannot make the directory"));
}

TEST_F(RecordFile, HasOneWriterAtATime) {
  {
    Record record(scratch.path());
    record.start(header());
    EXPECT_THAT(usage_error_of([&] { Record(scratch.path()).append(Finished{}); }), HasSubstr("another gpuqual"));
  }
  Record(scratch.path()).append(Finished{"one"});
  EXPECT_EQ(contents(), first + last);
}

TEST_F(RecordFile, NeverWritesALineThatReadersWouldRefuse) {
  Record record(scratch.path());
  EXPECT_THROW(record.append(Finished{}), Error);
  record.start(header());
  EXPECT_THROW(record.start(header()), Error);
  EXPECT_THROW(record.append(checked("z")), Error);
  EXPECT_EQ(contents(), first);
}

/// Makes writes fail past a size, as a full disk does.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(std::size_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_F(RecordFile, FullDiskCostsOnlyTheLineThatDidNotFit) {
  Record record(scratch.path());
  record.start(header());
  const auto append_to_full_disk = [&] {
    const FileSizeLimit limit(first.size() + 10);
    record.append(checked("a"));
  };
  EXPECT_THROW(append_to_full_disk(), RecordUnwritable);
  EXPECT_TRUE(record.run().find("a")->needs_check());
  EXPECT_TRUE(read_run(file).find("a")->needs_check());
  record.append(checked("a"));
  EXPECT_EQ(contents(), first + second);
}

}  // namespace
}  // namespace gpuqual
