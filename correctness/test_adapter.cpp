#include "correctness/test_adapter.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "harness/check.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"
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

/// No exception may reach GoogleTest, which would print its text without removing control characters.
CheckResult check_by_id(WorkerContext& context, const Registry& registry, const std::string& id) {
  try {
    return check_case(context, registry.make(id));
  } catch (const std::exception& error) {
    CheckResult result;
    result.id = id;
    result.status = error_status(error);
    return result;
  }
}

/// GoogleTest prints each message at the start of a line, so each gets a prefix: a reason must not look like a verdict.
void report(const CheckResult& result, const Status& status) {
  if (const auto* nearest = find_worst_check(result.checks)) {
    testing::Test::RecordProperty("error", fmt::format("{}", nearest->value));
    testing::Test::RecordProperty("limit", fmt::format("{}", nearest->limit));
  }
  if (const auto peak_bytes = result.memory.peak_bytes) {
    testing::Test::RecordProperty("peak_bytes", std::to_string(*peak_bytes));
  }
  if (status.outcome == Outcome::skipped) GTEST_SKIP() << "skipped: " << status.reason;
  if (status.outcome == Outcome::known) GTEST_SKIP() << "known failure: " << status.reason;
  if (status.bad()) ADD_FAILURE() << result.id << ": " << name_of(status.outcome) << ": " << status.reason;
}

/// Extends each pattern of a --gtest_filter so that a bare id also matches the test name FAMILY.ID.
std::string matching_bare_ids(const std::string& filter) {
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

/// Returns the positive patterns of a filter that have no wildcard, without the "FAMILY." that precedes an id.
std::vector<std::string> literal_ids(const std::string& filter) {
  std::vector<std::string> names;
  for (const auto& pattern : split(filter.substr(0, filter.find('-')), ':')) {
    if (pattern.empty() || pattern.find_first_of("*?") != std::string::npos) continue;
    const auto head = pattern.substr(0, pattern.find('/'));
    const auto family = head.substr(0, head.size() / 2);
    names.push_back(head == fmt::format("{0}.{0}", family) ? pattern.substr(family.size() + 1) : pattern);
  }
  return names;
}

void reject_unknown_flags(int argc, char** argv) {
  for (const std::string_view argument : std::span(argv, static_cast<std::size_t>(argc))) {
    if (argument.starts_with("--gtest_")) throw UsageError(fmt::format("GoogleTest does not accept {}", argument));
  }
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the framework owns what is registered
int run_as_tests(const WorkerOptions& options, int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (options.mode == Mode::help) return exit_ok;
  reject_unknown_flags(argc, argv);
  const ExitGuard guard;
  const auto registry = make_registry(options);
  const auto filter = GTEST_FLAG_GET(filter);
  const auto names = literal_ids(filter);
  const auto cases = standalone_cases(options, registry, names);
  for (const auto& name : names) {
    if (std::ranges::none_of(cases, [&](const auto& one) { return one.description.id == name; }))
      throw_unmatched_filter(name);
  }
  GTEST_FLAG_SET(filter, matching_bare_ids(filter));

  WorkerContext context(open_gpu, options.memory_bytes);
  OutcomeTracker scoreboard(context, options, registry);
  for (const auto& selected : cases) {
    const auto& description = selected.description;
    const auto body = [&] {
      const auto result = check_by_id(context, registry, description.id);
      report(result, scoreboard.add(selected, result));
    };
    testing::RegisterTest(description.family.c_str(), description.id.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body]() -> testing::Test* { return new CaseTest(body); });
  }
  if (RUN_ALL_TESTS() != 0) return exit_failure;
  if (GTEST_FLAG_GET(list_tests)) return exit_ok;
  if (scoreboard.empty()) throw_unmatched_filter(filter);
  return scoreboard.exit_status();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace gpuqual
