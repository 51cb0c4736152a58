#include "report/document.hpp"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "report/escape.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string_view class_of(Tone tone) {
  constexpr std::array names{"", "good", "bad", "open", "faint"};
  return names.at(static_cast<std::size_t>(tone));
}

/// Numbers need no class: they are the style sheet's default, since most cells are numbers.
std::string_view class_of(Column::Style style) {
  constexpr std::array names{"text", "", "prose", "id"};
  return names.at(static_cast<std::size_t>(style));
}

class Writer {
 public:
  explicit Writer(HtmlLayout layout) : layout_(layout) {}

  void add(const Page& page) {
    if (!page.title.empty()) element("h1", page.title);
    html_ += "<div class=\"sections\">";
    for (const auto& section : page.sections) add(section);
    html_ += "</div>";
  }

  std::string result() && { return std::move(html_); }

 private:
  void open(std::string_view tag, std::string_view style = "", std::string_view second_style = "") {
    html_.append("<").append(tag);
    if (!style.empty() || !second_style.empty()) {
      html_.append(" class=\"").append(style).append(style.empty() || second_style.empty() ? "" : " ");
      html_.append(second_style).append("\"");
    }
    html_ += '>';
  }

  /// Appends escaped text, as a link if one is given. An id may wrap after any slash.
  void text(std::string_view words, const Link* link = nullptr, bool is_id = false) {
    const bool linked = link != nullptr && link->to != Link::To::nothing;
    if (linked) html_.append("<a href=\"").append(address_of(*link, layout_)).append("\">");
    if (is_id) {
      html_ += replace_all(markup_text(words), "/", "/<wbr>");
    } else {
      append_markup(html_, words);
    }
    if (linked) html_ += "</a>";
  }

  void element(std::string_view tag, std::string_view words, std::string_view style = "", const Link* link = nullptr) {
    open(tag, style);
    text(words, link);
    html_.append("</").append(tag).append(">");
  }

  void add(const Section& section) {
    const auto start = html_.size();
    open("section", section.half_width ? "half" : "");
    if (section.folded) open("details");
    if (!section.title.empty()) element(section.folded ? "summary" : "h2", section.title);
    const auto body = html_.size();
    for (const auto& block : section.blocks) std::visit([this](const auto& one) { add(one); }, block);
    if (html_.size() == body) {
      html_.resize(start);
    } else {
      html_ += section.folded ? "</details></section>\n" : "</section>\n";
    }
  }

  void add(const Paragraph& paragraph) {
    if (!paragraph.text.empty()) element("p", paragraph.text, class_of(paragraph.tone), &paragraph.link);
  }

  void add(const Bullets& bullets) { list(bullets.items, ""); }

  void list(const std::vector<std::string>& items, std::string_view style) {
    if (items.empty()) return;
    open("ul", style);
    for (const auto& item : items) element("li", item);
    html_ += "</ul>";
  }

  void add(const Command& command) { element("pre", command.text); }

  /// The first mention of the case's id becomes a link.
  void add(const ProblemDetail& item) {
    const std::string_view words = item.text;
    const auto start = item.id.empty() ? std::string_view::npos : words.find(item.id);
    text(words.substr(0, start));
    if (start == std::string_view::npos) return;
    const Link link{Link::To::one_case, item.id};
    text(item.id, &link, true);
    text(words.substr(start + item.id.size()));
  }

  void add(const RowList& rows) {
    if (rows.items.empty()) return;
    if (!rows.title.empty()) element("h3", rows.title);
    open("dl", "rows");
    for (const auto& row : rows.items) {
      element("dt", row.label, class_of(row.tone));
      open("dd");
      add(ProblemDetail{row.text, row.id});
      if (!row.repeat.empty()) add(Command{row.repeat});
      html_ += "</dd>";
    }
    html_ += "</dl>";
  }

  void add(const Summary& summary) {
    open("div", "summary");
    open("p", "headline");
    element("strong", word_for(summary.status), class_of(tone_of(summary.status)));
    text(' ' + summary.subject);
    html_ += "</p>";
    add(RowList{.items = summary.all_rows()});
    html_ += "</div>";
  }

  void add(const Problems& problems) {
    if (!problems.title.empty()) element("h3", problems.title);
    open("ul", "problems");
    for (const auto& problem : problems.items) {
      html_ += "<li>";
      add(ProblemDetail{problem.text, problem.id});
      if (!problem.details.empty()) html_ += "<ul>";
      for (const auto& detail : problem.details) {
        html_ += "<li>";
        add(detail);
      }
      if (!problem.details.empty()) html_ += "</ul>";
      if (!problem.repeat.empty()) element("pre", problem.repeat);
      html_ += "</li>";
    }
    html_ += "</ul>";
  }

  /// HTML lets rows and cells go unclosed, which saves a third of a large site.
  void add(const Table& table) {
    if (table.rows() == 0) return;
    if (!table.title.empty()) element("h3", table.title);
    html_ += R"(<div class="scroll" tabindex="0"><table><thead><tr>)";
    for (const auto& column : table.columns) {
      open("th", column.numeric() ? "" : "text");
      text(column.heading);
      if (!column.subheading.empty()) element("small", column.subheading);
    }
    html_ += "<tbody>";
    for (std::size_t row = 0; row < table.rows(); ++row) {
      html_ += "<tr>";
      for (const auto& column : table.columns) {
        open("td", class_of(column.style), class_of(column.tone_at(row)));
        text(column.cells[row], column.link_at(row), column.style == Column::Style::id);
      }
    }
    html_ += "</table></div>";
    list(table.legend, "legend");
  }

  void add(const Gallery& gallery) {
    if (gallery.plots.empty()) return;
    open("div", "gallery");
    for (const auto& plot : gallery.plots) {
      html_.append("<figure>").append(inline_svg(plot));
      if (!plot.caption.empty()) element("figcaption", plot.caption);
      html_ += "</figure>";
    }
    html_ += "</div>";
  }

  void add(const Galleries& galleries) {
    const auto& choices = galleries.choices;
    if (choices.size() == 1) add(choices.front().gallery);
    if (choices.size() <= 1) return;
    html_ += R"(<div class="choice"><label>Run <select>)";
    for (std::size_t index = 0; index < choices.size(); ++index) {
      html_ += index == galleries.first_shown ? "<option selected>" : "<option>";
      text(choices[index].label);
    }
    html_ += "</select></label>";
    for (const auto& choice : choices) add(choice.gallery);
    html_ += "</div>";
  }

  void add(const Grid& grid) {
    html_ += fmt::format(R"(<div class="grid" data-part="{}"><div class="excerpts">)", markup_text(grid.part));
    for (const auto& table : grid.excerpts) add(table);
    html_ += "</div>";
    list(grid.legend, "legend");
    html_ += "</div>";
  }

  HtmlLayout layout_;
  std::string html_;
};

}  // namespace

std::string html_of(const Page& page, HtmlLayout layout) {
  Writer writer(layout);
  writer.add(page);
  return std::move(writer).result();
}

std::string address_of(const Link& link, HtmlLayout layout) {
  if (link.to == Link::To::page) return layout == HtmlLayout::files ? link.name + ".html" : "#page=" + link.name;
  std::string address = "#case=";
  for (const char c : printable(link.name)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool kept = std::isalnum(byte) != 0 || std::string_view("_./=").find(c) != std::string_view::npos;
    address += kept ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return address;
}

}  // namespace gpuqual
