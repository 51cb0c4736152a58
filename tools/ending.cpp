#include "tools/ending.hpp"

#include <fmt/core.h>

#include "analysis/compare/ruling.hpp"
#include "tools/comparing.hpp"

namespace gpuqual {

Run final_run(const Record& record, const std::optional<EarlyEnd>& early_end) {
  auto run = record.run();
  if (early_end && early_end->record == &record && early_end->unrecorded_failure) {
    run.apply(*early_end->unrecorded_failure);
  }
  return run;
}

bool try_writing(const std::function<void()>& write, Console& console) {
  try {
    write();
    return true;
  } catch (const std::runtime_error& error) {
    console.say(fmt::format("the reports are missing or out of date: {}", error.what()));
    return false;
  }
}

int conclude(Comparison comparison, const RepeatCommand& repeat, Format format, const std::filesystem::path& folder,
             bool reported, Console& console) {
  if (!reported) rule_on(comparison, unwritten_reports);
  if (!try_writing([&] { write_comparison(comparison, repeat, folder); }, console)) {
    rule_on(comparison, unwritten_reports);
  }
  auto text = comparison_text(comparison, repeat, format);
  if (format == Format::terminal) text += fmt::format("\n{}\n", comparison.line);
  return print_comparison(text, comparison.exit_status);
}

}  // namespace gpuqual
