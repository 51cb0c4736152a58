#include "correctness/check/test_adapter.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <utility>

#include "core/exit_status.hpp"
#include "core/text.hpp"
#include "harness/check.hpp"
#include "worker/exit_guard.hpp"
#include "worker/standalone.hpp"

namespace gpuqual {
namespace {

class CaseTest final : public testing::Test {
 public:
  explicit CaseTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void report(const CheckResult& result, const Status& status) {
  if (const auto* nearest = nearest_to_limit(result.checks)) {
    testing::Test::RecordProperty("error", fmt::format("{}", nearest->value));
    testing::Test::RecordProperty("limit", fmt::format("{}", nearest->limit));
  }
  if (const auto peak_bytes = result.memory.peak_bytes) {
    testing::Test::RecordProperty("peak_bytes", std::to_string(*peak_bytes));
  }
  if (status.outcome == Outcome::skipped) GTEST_SKIP() << status.reason;
  if (status.bad()) ADD_FAILURE() << result.id << ": " << name_of(status.outcome) << ": " << status.reason;
}

/// Makes each pattern of a filter match an id without the family before it as well.
std::string widened(const std::string& filter) {
  std::vector<std::string> sides;
  for (const auto& side : split(filter, '-')) {
    auto patterns = split(side, ':');
    for (auto& pattern : patterns) {
      if (!pattern.empty() && !pattern.starts_with('*')) pattern = fmt::format("{0}:*.{0}", pattern);
    }
    sides.push_back(fmt::format("{}", fmt::join(patterns, ":")));
  }
  return fmt::format("{}", fmt::join(sides, "-"));
}

void refuse_unknown_flags(int argc, char** argv) {
  for (const std::string_view argument : std::span(argv, static_cast<std::size_t>(argc))) {
    if (argument.starts_with("--gtest_")) throw UsageError(fmt::format("GoogleTest does not accept {}", argument));
  }
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the framework owns what is registered
int run_as_tests(const WorkerOptions& options, int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (options.mode == Mode::help) return exit_ok;
  refuse_unknown_flags(argc, argv);
  const ExitGuard guard;
  const auto registry = make_registry(options);
  const auto filter = GTEST_FLAG_GET(filter);
  const auto cases = standalone_cases(options, registry, split(filter.substr(0, filter.find('-')), ':'));
  GTEST_FLAG_SET(filter, widened(filter));

  Rig rig;
  Scoreboard scoreboard(rig, options.require_gpu);
  for (const auto& selected : cases) {
    const auto& description = selected.description;
    const auto body = [&] {
      const auto result = check_case(rig, registry.make(description.id));
      report(result, scoreboard.add(description, result.status));
    };
    testing::RegisterTest(description.family.c_str(), description.id.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body]() -> testing::Test* { return new CaseTest(body); });
  }
  if (RUN_ALL_TESTS() != 0) return exit_failure;
  return GTEST_FLAG_GET(list_tests) ? exit_ok : scoreboard.exit_status();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace gpuqual
