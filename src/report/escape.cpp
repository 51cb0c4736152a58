#include "report/escape.hpp"

#include <algorithm>
#include <cctype>

#include "util/text.hpp"

namespace gpuqual {
namespace {

bool is_plain_ascii(char c) { return c >= ' ' && c <= '~'; }

/// True if this text would end a <script> element, or change how a browser looks for its end.
bool disturbs_script(std::string_view text) {
  if (text.starts_with("<!")) return true;
  text.remove_prefix(text.starts_with("</") ? 2 : 1);
  return text.size() > 1 && (text[0] == 's' || text[0] == 'S') && (text[1] == 'c' || text[1] == 'C');
}

/// True if GitHub would turn the word that continues with `rest` into a link.
bool opens_link(std::string_view before, std::string_view rest) {
  return rest.starts_with("://") || (rest.starts_with('.') && before.ends_with("www"));
}

/// True if a line that starts with `before` and then `c` would become a list item or a horizontal rule.
bool opens_block(std::string_view before, char c) {
  if (before.empty()) return c == '-' || c == '+';
  return (c == '.' || c == ')') && parse_unsigned(before).has_value();
}

}  // namespace

void append_markup(std::string& markup, std::string_view text) {
  const auto needs_nothing = [](char c) { return is_plain_ascii(c) && c != '&' && c != '<' && c != '>' && c != '"'; };
  if (std::ranges::all_of(text, needs_nothing)) {
    markup += text;
    return;
  }
  auto escaped = replace_all(printable(text), "&", "&amp;");
  escaped = replace_all(std::move(escaped), "<", "&lt;");
  escaped = replace_all(std::move(escaped), ">", "&gt;");
  markup += replace_all(std::move(escaped), "\"", "&quot;");
}

std::string markup_text(std::string_view text) {
  std::string markup;
  append_markup(markup, text);
  return markup;
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  json.reserve(text.size() + text.size() / 8 + 2);
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    std::string_view escape;
    if (c == '"') escape = "\\\"";
    if (c == '\\') escape = "\\\\";
    if (c == '\t') escape = "\\t";
    if (c == '\n') escape = "\\n";
    if (c == '<' && disturbs_script(text.substr(at))) escape = "\\u003c";
    if (escape.empty()) continue;
    json.append(text, done, at - done).append(escape);
    done = at + 1;
  }
  return json.append(text, done).append("\"");
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view special = "\\`*_[]<>|&~#$";
  const auto plain = printable(text);
  const auto line = trim(plain);
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool ends_word = i + 1 == line.size() || std::isalnum(static_cast<unsigned char>(line[i + 1])) == 0;
    const auto before = line.substr(0, i);
    if (special.find(c) != std::string_view::npos || (ends_word && opens_block(before, c)) ||
        opens_link(before, line.substr(i)))
      escaped += '\\';
    escaped += c;
    // A backslash does not stop GitHub from notifying @name, but a zero-width space does.
    if (c == '@' && !ends_word && (i == 0 || std::isalnum(static_cast<unsigned char>(line[i - 1])) == 0))
      escaped += "&#8203;";
  }
  return escaped;
}

std::string csv_text(std::string_view text) {
  // This is a fast path, since a large report has millions of fields.
  const auto harmless = [](char c) { return is_plain_ascii(c) && c != ',' && c != ';' && c != '"'; };
  if (text.empty() ||
      (std::isalnum(static_cast<unsigned char>(text.front())) != 0 && std::ranges::all_of(text, harmless)))
    return std::string(text);
  auto field = printable(text);
  if (trim(field).find_first_of("=+-@") == 0) field.insert(0, 1, '\'');
  // Some locales split on semicolons.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  return '"' + replace_all(field, "\"", "\"\"") + '"';
}

}  // namespace gpuqual
