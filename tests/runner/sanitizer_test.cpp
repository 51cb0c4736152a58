#include <fmt/format.h>

#include "tests/runner/expect.hpp"

// Tests correctness/sanitizer/run.sh, with scripts in place of compute-sanitizer and of the GPU cases.
namespace gpuqual::test {
namespace {

/// Environment variables control each script. By default the tool catches the injected fault and finds nothing else.
constexpr auto tool_script = R"script(#!/bin/sh
while [ "$1" != --log-file ]; do shift; done
log=$2
shift 2
case "$*" in
  *test.injected/*) echo "========= ${INJECTED-Invalid __global__ read, or Race reported}" >"$log"; exit 1 ;;
esac
printf "========= ${LOG-ERROR SUMMARY: 0 errors}\n" >"$log"
echo "${OUTPUT-[  PASSED  ] 2 tests.}"
exit "${STATUS-0}"
)script";

struct Row {
  std::string variables;
  std::string tool;
  int status;
  std::string words;
};

TEST(SanitizerEntry, PassesOnlyIfAWorkingToolRanEveryCaseAndFoundNothing) {
  Sandbox box;
  box.write("tool", tool_script);
  box.write("check", "#!/bin/sh\nexit \"${ALONE-0}\"\n");
  ASSERT_TRUE(exits(box.shell("chmod +x tool check"), 0));
  const std::vector<Row> rows{
      {"", "memcheck", 0, "PASS"},
      {"LOG='RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)'", "racecheck", 0, "PASS"},
      {"LOG='RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)'", "racecheck", 1, "1 warning"},
      {"LOG='ERROR SUMMARY: 10 errors' STATUS=1", "memcheck", 1, "10 errors"},
      {R"(LOG='Internal Sanitizer Error: no memory\nERROR SUMMARY: 0 errors')", "memcheck", 1, "no memory"},
      {"LOG=", "memcheck", 1, "did not come out clean"},
      {"STATUS=1", "memcheck", 1, "under memcheck exited with 1"},
      {"OUTPUT=", "memcheck", 1, "no case ran"},
      {"ALONE=1", "memcheck", 1, "even without"},
      {"ALONE=2", "memcheck", 1, "exited with 2"},
      {"ALONE=77", "memcheck", 77, "can run here"},
      {"OUTPUT='[  SKIPPED ] 1 test'", "memcheck", 77, "left out"},
      {"INJECTED='ERROR SUMMARY: 0 errors'", "memcheck", 77, "missed an injected fault"},
      {"INJECTED='Error: Device not supported'", "racecheck", 77, "Device not supported"},
      {"TOOL=./absent", "memcheck", 77, "was not found"}};
  for (const auto& [variables, tool, status, words] : rows) {
    const auto command = fmt::format(R"(export TOOL=./tool {}; bash '{}' "$TOOL" {} ./check faults.so suite.txt)",
                                     variables, GPUQUAL_SANITIZER_SCRIPT, tool);
    EXPECT_TRUE(exits(box.shell(command), status, words)) << variables;
    EXPECT_TRUE(exits(box.shell(command + " --require-gpu"), status == 77 ? 1 : status, words)) << variables;
  }
}

}  // namespace
}  // namespace gpuqual::test
