#include "suite/selection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "gpuqual/errors.hpp"
#include "suite/pattern.hpp"
#include "suite/reader/suite_text.hpp"
#include "util/origin.hpp"
#include "util/text.hpp"
#include "util/text_file.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t described_at_once = 1000;

struct Mention {
  Pattern pattern;
  bool timed;
  bool named;
  std::string origin;  // "sizes.txt:7: ", or empty for an argument
};

class MentionReader {
 public:
  explicit MentionReader(const SuiteTexts& built_in) : built_in_(built_in) {}

  void add_pattern(std::string_view text, bool timed, bool named, const std::string& origin) {
    mentions_.push_back({Pattern(text), timed, named, origin});
    count(mentions_.back().pattern.size());
  }

  void count(std::size_t more_cases) {
    cases_ += more_cases;
    if (cases_ > max_cases) throw UsageError(fmt::format("the selection expands to more than {} cases", max_cases));
  }

  void add_suite(const std::string& name) {
    std::error_code unreadable;
    if (!built_in_.contains(name) && !std::filesystem::exists(name, unreadable)) {
      throw UsageError(fmt::format("the suite \"{}\" is neither a file nor built in ({})", name, built_in_names()));
    }
    const auto before = mentions_.size();
    add_lines(name, built_in_.contains(name) ? std::string(built_in_.at(name)) : read_text_file(name));
    if (mentions_.size() == before) throw UsageError(fmt::format("the suite {} names no case", name));
  }

  [[nodiscard]] const std::vector<Mention>& mentions() const { return mentions_; }
  [[nodiscard]] std::size_t cases() const { return cases_; }

 private:
  void add_lines(const std::string& name, const std::string& text) {
    bool timed = true;
    for_each_entry(name, text, [&](const std::string& entry, const std::string& origin) {
      if (entry.starts_with('[')) {
        follow_directive(lower_case(entry), timed);
      } else {
        add_pattern(entry, timed, !built_in_.contains(name), origin);
      }
    });
  }

  void follow_directive(const std::string& line, bool& timed) {
    if (line == "[timed]" || line == "[checked]") {
      timed = line == "[timed]";
      return;
    }
    for (const auto& [name, text] : built_in_) {
      if (line != fmt::format("[include {}]", name)) continue;
      add_suite(name);
      return;
    }
    throw UsageError(fmt::format("\"{}\" is not [timed], [checked] or [include NAME], where NAME is one of {}",
                                 abridged(line), built_in_names()));
  }

  [[nodiscard]] std::string built_in_names() const {
    std::vector<std::string> names;
    names.reserve(built_in_.size());
    for (const auto& [name, text] : built_in_) names.push_back(name);
    return fmt::format("{}", fmt::join(names, ", "));
  }

  const SuiteTexts& built_in_;
  std::vector<Mention> mentions_;
  std::size_t cases_ = 0;
};

/// Only a family knows what is too large or too small for it, and describing a million ids takes a minute or so.
void describe_extremes(const std::vector<Mention>& mentions, const Describe& describe) {
  std::vector<std::pair<Pattern::Largest, const Mention*>> candidates;
  for (const auto& mention : mentions) {
    at_origin(mention.origin, [&] { candidates.emplace_back(mention.pattern.largest(), &mention); });
  }
  std::ranges::stable_sort(candidates, std::greater{}, [](const auto& one) { return one.first.weight; });
  candidates.resize(std::min(candidates.size(), described_at_once));
  for (const auto& one : candidates) {
    at_origin(one.second->origin, [&] {
      describe(one.second->pattern.at(one.first.index));
      if (one.first.index != 0) describe(one.second->pattern.at(0));
    });
  }
}

}  // namespace

std::vector<SelectedCase> select_cases(const Selection& selection, const SuiteTexts& built_in,
                                       const Describe& describe) {
  MentionReader reader(built_in);
  if (selection.empty()) reader.add_suite(std::string(default_suite));
  for (const auto& pattern : selection.patterns) {
    if (built_in.contains(pattern)) throw UsageError(fmt::format("{0} is a suite. Write --suite {0}.", pattern));
    reader.add_pattern(pattern, true, true, "");
  }
  for (const auto& suite : selection.suites) reader.add_suite(suite);
  reader.count(selection.drawn);
  if (reader.cases() > described_at_once) describe_extremes(reader.mentions(), describe);

  std::vector<SelectedCase> cases;
  std::unordered_map<std::string, std::size_t> positions;
  const auto add = [&](const std::string& id, bool timed, bool named) {
    auto description = describe(id);
    const auto [position, is_new] = positions.emplace(description.id, cases.size());
    if (is_new) cases.push_back({.description = std::move(description), .named = false});
    if (timed) cases[position->second].timed = true;
    if (named) cases[position->second].named = true;
  };
  for (const auto& mention : reader.mentions()) {
    at_origin(mention.origin, [&] {
      for (std::size_t index = 0; index < mention.pattern.size(); ++index)
        add(mention.pattern.at(index), mention.timed, mention.named);
    });
  }
  const auto total = cases.size() + selection.drawn;
  for (std::uint64_t index = 0; cases.size() < total; ++index) {
    if (const auto id = selection.draw(index); !positions.contains(id)) add(id, false, false);
  }
  return cases;
}

}  // namespace gpuqual
