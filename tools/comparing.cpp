#include "tools/comparing.hpp"

#include <fmt/core.h>

#include "core/record.hpp"
#include "core/text.hpp"
#include "runner/launcher.hpp"
#include "runner/request.hpp"

namespace gpuqual {

Terms terms_of(const RunSettings& settings) {
  return {.thresholds = Thresholds(settings.thresholds),
          .acceptances = read_acceptance_files(settings.accept_files),
          .narrowed = settings.narrowed.value_or(false),
          .checks_only = settings.check_only};
}

RunSummary read_summary(const std::filesystem::path& folder_or_record) {
  return summarise(read_run(folder_or_record, Keep::figures));
}

RepeatCommand run_against(const std::filesystem::path& baseline, const RunSettings& later, const RunSettings& judging) {
  const auto path = std::filesystem::absolute(baseline).lexically_normal();
  return {.head = fmt::format("{} run --against {}", command_of(later), shell_quote(path.native())),
          .tail = shaping_flags(later) + judging_flags(judging)};
}

}  // namespace gpuqual
