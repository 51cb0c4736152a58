#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace gpuqual {

enum class Tone : std::uint8_t { plain, good, bad, open, faint };

/// A link to a page or a case. Formats that lack the target show the text without a link.
struct Link {
  enum class To : std::uint8_t { nothing, page, one_case };

  To to = To::nothing;
  std::string name;  ///< The page's name or the case's id.
};

struct Column {
  enum class Style : std::uint8_t { text, number, prose, id };

  std::string heading;
  Style style = Style::text;
  std::vector<std::string> cells;
  std::vector<Tone> tones;  ///< May be shorter than `cells`, as may `links`.
  std::vector<Link> links;
  std::string subheading;

  void add(std::string text, Tone tone = Tone::plain, Link link = {}) {
    cells.push_back(std::move(text));
    if (tone != Tone::plain) {
      tones.resize(cells.size());
      tones.back() = tone;
    }
    if (link.to != Link::To::nothing) {
      links.resize(cells.size());
      links.back() = std::move(link);
    }
  }

  [[nodiscard]] bool numeric() const { return style == Style::number; }
  [[nodiscard]] Tone tone_at(std::size_t row) const { return row < tones.size() ? tones[row] : Tone::plain; }
  /// Returns null if the cell has no link.
  [[nodiscard]] const Link* link_at(std::size_t row) const {
    return row < links.size() && links[row].to != Link::To::nothing ? &links[row] : nullptr;
  }
};

/// A table of plain text, which each renderer escapes.
struct Table {
  std::string title;                ///< Empty if the section's title is enough.
  std::vector<Column> columns;      ///< All columns have the same number of cells.
  std::vector<std::string> legend;  ///< Sentences shown below the table.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().cells.size(); }

  void drop_blank_columns() {
    std::erase_if(columns, [](const Column& column) { return std::ranges::all_of(column.cells, &std::string::empty); });
  }
};

}  // namespace gpuqual
