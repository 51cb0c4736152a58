#include "analysis/merge/shard_check.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/exit_status.hpp"
#include "core/flags.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

/// A run that says which shard it is.
struct Part {
  const ShardRun* source;
  Shard shard;
  const Share* share;
  Machine machine;
  RunSettings settings;
};

/// A shard maps only the libraries that its own cases need.
std::vector<std::string> other_stack(Machine usual, Machine own) {
  const auto keep_common = [](Machine& one, const Machine& other) {
    std::erase_if(one.libraries, [&](const Library& it) { return find_library(other.libraries, it.name) == nullptr; });
  };
  keep_common(usual, own);
  keep_common(own, usual);
  // What a busy card could not tell is no difference.
  if (own.gpu.state == GpuState::busy && stack_differences(own, usual).empty()) return {};
  return stack_differences(usual, own);
}

/// Words that follow "shard 2/3"; empty if it belongs with `usual`.
std::string mismatch(const Part& usual, const Part& one) {
  if (one.shard.count != usual.shard.count) return fmt::format("is not one of {} shards", usual.shard.count);
  if (const auto differences = other_stack(usual.machine, one.machine); !differences.empty()) {
    return fmt::format("is from another stack: against shard {}, {}", shard_text(usual.shard),
                       fmt::join(differences, "; "));
  }
  if (one.share->selection != usual.share->selection || one.share->cases != usual.share->cases) {
    return fmt::format("is of another selection of cases than shard {}", shard_text(usual.shard));
  }
  auto settings = one.settings;
  settings.shard = usual.shard;
  const auto flags = differing_flags(usual.settings, settings);
  if (flags.empty()) return {};
  return fmt::format("was run with another {} than shard {}", fmt::join(flags, ", "), shard_text(usual.shard));
}

/// The first of the largest group of parts that belong together.
const Part& most_usual(const std::vector<Part>& parts) {
  std::vector<std::pair<const Part*, std::size_t>> groups;
  for (const auto& one : parts) {
    auto group = std::ranges::find_if(groups, [&](const auto& it) { return mismatch(*it.first, one).empty(); });
    if (group == groups.end()) group = groups.insert(group, {&one, 0});
    ++group->second;
  }
  return *std::ranges::max_element(groups, {}, [](const auto& group) { return group.second; })->first;
}

/// "1-3, 7"
std::string ranges_text(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

void call_roll(const std::vector<Part>& parts, int count, std::vector<Objection>& objections) {
  std::map<int, std::vector<std::string>> folders;
  for (const auto& one : parts) {
    if (one.shard.count == count) folders[one.shard.index].push_back(one.source->name);
  }
  std::vector<int> missing;
  for (int index = 1; index <= count; ++index) {
    const auto& names = folders[index];
    if (names.empty()) missing.push_back(index);
    if (names.size() < 2) continue;
    objections.push_back({exit_usage, fmt::format("Shard {}/{} is repeated: {}. Leave all but one out.", index, count,
                                                  fmt::join(names, ", "))});
  }
  if (missing.empty()) return;
  const bool one = missing.size() == 1;
  objections.push_back({exit_no_verdict, fmt::format("{} {} of {} {} missing.", one ? "Shard" : "Shards",
                                                     ranges_text(missing), count, one ? "is" : "are")});
}

/// Each position, and each id, exactly once. Only a record that was edited fails this.
bool cover_selection(const std::vector<Part>& parts) {
  std::vector<std::uint64_t> positions;
  std::set<std::string_view> ids;
  for (const auto& one : parts) {
    std::size_t asked = 0;
    for (const auto& record : one.source->run.cases()) {
      if (record.added) continue;
      ++asked;
      ids.insert(record.description.id);
    }
    if (asked != one.share->positions.size()) return false;
    positions.insert(positions.end(), one.share->positions.begin(), one.share->positions.end());
  }
  std::ranges::sort(positions);
  const auto cases = parts.front().share->cases;
  return cases > 0 && positions.size() == cases && ids.size() == cases && positions.back() == cases - 1 &&
         std::ranges::adjacent_find(positions) == positions.end();
}

}  // namespace

std::vector<Objection> objections_to(const std::vector<ShardRun>& shards, bool new_baseline) {
  std::vector<Objection> objections;
  std::vector<Part> parts;
  for (const auto& one : shards) {
    const auto& shard = one.run.settings().shard;
    const auto& share = one.run.share();
    if (shard && share && shard->index >= 1 && shard->index <= shard->count && shard->count <= most_shards) {
      parts.push_back({&one, *shard, &*share, one.run.latest_machine(), one.run.settings()});
      if (new_baseline) parts.back().settings.against.clear();
    } else {
      objections.push_back({exit_usage, one.name + " is no shard: it was run without --shard."});
    }
  }
  if (shards.empty()) objections.push_back({exit_no_verdict, "No shard was found."});
  if (parts.empty()) return objections;
  const auto& usual = most_usual(parts);
  for (const auto& one : parts) {
    const auto& name = one.source->name;
    const auto subject = fmt::format("Shard {}, in {},", shard_text(one.shard), name);
    if (const auto why = mismatch(usual, one); !why.empty()) {
      objections.push_back({exit_usage, fmt::format("{} {}.", subject, why)});
    } else if (!one.source->run.finished()) {
      objections.push_back({exit_no_verdict, fmt::format("{} did not finish. Complete it: gpuqual run --resume {}",
                                                         subject, shell_quote(name))});
    }
  }
  call_roll(parts, usual.shard.count, objections);
  if (objections.empty() && !cover_selection(parts)) {
    objections.push_back(
        {exit_usage, "The shards do not hold each case of their selection once. A record is damaged."});
  }
  return objections;
}

}  // namespace gpuqual
