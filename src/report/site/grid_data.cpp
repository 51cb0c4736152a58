#include "report/site/grid_data.hpp"

#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "report/escape.hpp"
#include "util/text.hpp"

// A row is an array: the id, the tags, and for each group either null or one string. The string holds the outcome, the
// reason and the values, separated by tabs, because a browser parses one string several times as fast as a dozen.
namespace gpuqual {
namespace {

std::string json_text(std::string_view text) { return json_string(printable(text)); }

template <class Item>
std::string array_of(const std::vector<Item>& items, const auto& json_of) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(json_of(item));
  return json + ']';
}

std::string field_json(const GridData::Field& field) {
  constexpr std::array styles{"text", "number", "prose", "id"};
  return fmt::format(R"({{"heading":{},"style":"{}","blank":{}}})", json_text(field.heading),
                     styles.at(static_cast<std::size_t>(field.style)), json_text(field.blank));
}

std::string view_json(const GridData::View& view) {
  return fmt::format(R"({{"name":{},"columns":[{}],"blank":{}}})", json_text(view.name), fmt::join(view.columns, ","),
                     json_text(view.blank));
}

}  // namespace

GridData::GridData(const Layout& layout) {
  const auto group_json = [](const auto& group) {
    return fmt::format("[{},{}]", json_text(group.first), json_text(group.second));
  };
  const auto subset_json = [](const Subset& one) {
    return fmt::format(R"({{"name":{},"tag":{}}})", json_text(one.name), json_text(one.tag));
  };
  constexpr std::string_view tones =
      R"({"failed":"bad","error":"bad","known":"open","not run":"open","skipped":"faint"})";
  json_ = fmt::format(R"({{"groups":{},"columns":{},"views":{},"firstView":{},"subsets":{},"tones":{},"rows":[)",
                      array_of(layout.groups, group_json), array_of(layout.columns, field_json),
                      array_of(layout.views, view_json), json_text(layout.first_view),
                      array_of(layout.subsets, subset_json), tones);
}

void GridData::add_row(std::string_view id, std::string_view tags) {
  json_.append(std::exchange(has_rows_, true) ? "],\n[" : "\n[")
      .append(json_text(id))
      .append(",")
      .append(json_text(tags));
}

void GridData::add_values(const std::vector<std::string>& values, std::string_view why_blank) {
  std::string packed = "\t" + printable(why_blank);
  for (const auto& value : values) packed.append("\t").append(printable(value));
  json_.append(",").append(json_string(packed));
}

void GridData::add_outcome(std::string_view outcome, std::string_view reason) {
  json_.append(",").append(json_string(fmt::format("{}\t{}", outcome, printable(reason))));
}

void GridData::add_absence() { json_ += ",null"; }

std::string GridData::json() && { return std::move(json_.append(has_rows_ ? "]]}" : "]}")); }

}  // namespace gpuqual
