#include <fmt/format.h>

#include "report/comparison_page.hpp"
#include "report/finding_json.hpp"

namespace gpuqual {
namespace {

/// Writes a JSON array with one item per line. Items are serialised at once, since there may be hundreds of thousands.
class ArrayWriter {
 public:
  ArrayWriter(std::string& text, std::string_view name) : text_(text) { text_ += fmt::format(",\n\"{}\":[", name); }

  void add(const Json& item) { text_.append(std::exchange(separator_, ",\n")).append(dump(item)); }
  void close() { text_ += ']'; }

 private:
  std::string& text_;
  const char* separator_ = "\n";
};

Json json_of(const Finding& finding, const Group& group, const RepeatCommand& repeat) {
  auto json = finding_json(finding, group.title);
  json["repeat"] = repeat.of(finding);
  return json;
}

Json json_of(const TimeChange& change) {
  auto json = Json::object();
  json["id"] = change.subject->id;
  json["measure"] = name_of(change.measure);
  json["trend"] = name_of(change.trend);
  json["before_ms"] = change.before_ms;
  add_ratio(json, change.ratio, change.interval);
  if (change.detectable) json["detectable"] = *change.detectable;
  return json;
}

Json head_of(const WordedComparison& worded) {
  const auto& comparison = worded.comparison;
  const auto& table = worded.differences;
  auto differences = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    differences.push_back({{"item", table.columns[0].cells[row]},
                           {"before", table.columns[1].cells[row]},
                           {"after", table.columns[2].cells[row]}});
  }
  auto head = verdict_json(worded.verdict);
  head.update(Json{{"different_cards", comparison.runs.different_gpus()},
                   {"different_nodes", comparison.runs.different_nodes()},
                   {"asked", comparison.asked},
                   {"compared", comparison.compared},
                   {"identical", comparison.identical},
                   {"differences", differences},
                   {"notes", worded.notes}});
  return head;
}

}  // namespace

std::string comparison_json(const WordedComparison& worded) {
  const auto& comparison = worded.comparison;
  auto text = dump(head_of(worded));
  text.pop_back();
  for (const std::string_view name : {"findings", "inconclusive", "behaviour", "known", "improvements", "accepted"}) {
    ArrayWriter list(text, name);
    for (const auto& group : worded.groups) {
      if (list_of(comparison.findings[group.members.front()]) != name) continue;
      for (const auto member : group.members) list.add(json_of(comparison.findings[member], group, worded.repeat));
    }
    list.close();
  }
  ArrayWriter times(text, "times");
  for (const auto& change : comparison.times) times.add(json_of(change));
  times.close();
  text += "}\n";
  return text;
}

}  // namespace gpuqual
