#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "results/json_lines.hpp"
#include "results/record.hpp"
#include "util/text.hpp"

// The samples are real records, one for each released format. They are never edited.
namespace gpuqual {
namespace {

std::filesystem::path in_project(const std::string& name) { return std::filesystem::path(GPUQUAL_PROJECT) / name; }

std::filesystem::path format_1() { return in_project("fixtures/records/format-1.jsonl"); }

void expect_nothing_lost(const std::string& stored, const std::string& written_again) {
  const auto kept = nlohmann::json::parse(written_again).flatten();
  const auto values = nlohmann::json::parse(stored).flatten();
  for (const auto& value : values.items()) {
    EXPECT_EQ(kept.value(value.key(), nlohmann::json()), value.value()) << value.key();
  }
}

TEST(StoredRuns, EveryValueOfFormat1IsRead) {
  const auto lines = split(trim(read_if_present(format_1())), '\n');
  ASSERT_EQ(lines.size(), 17U);
  expect_nothing_lost(lines.front(), encode(decode_header(lines.front())));
  for (std::size_t index = 1; index < lines.size(); ++index) {
    expect_nothing_lost(lines[index], encode(decode_entry(lines[index]).value()));
  }
}

TEST(StoredRuns, Format1KeepsItsMeaning) {
  const auto run = read_run(format_1());
  EXPECT_TRUE(run.finished());
  EXPECT_EQ(run.machine().gpu.driver, "580.178.04");
  EXPECT_EQ(run.find("fft/c2c/f32/131")->rounds.size(), 2U);
  EXPECT_EQ(run.find("fft/c2c/f32/4096x4096x4096")->check->status.cause, Cause::too_large);
  EXPECT_EQ(run.find("test.card/sticky")->check->status.outcome, Outcome::error);
}

TEST(StoredRuns, PublishedRunsOpenAndAreFinished) {
  for (const auto* parent : {"reports/runs", "reports/standard", "reports/releases"}) {
    const auto runs = runs_in(in_project(parent));
    EXPECT_FALSE(runs.empty()) << parent;
    for (const auto& directory : runs) EXPECT_TRUE(read_run(directory).finished()) << directory;
  }
}

}  // namespace
}  // namespace gpuqual
