#include "suite/reader/prose.hpp"

#include <algorithm>

#include "suite/reader/cells.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Any byte beyond ASCII counts, so that titles may be in any script.
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

/// How many runs of at least `shortest` characters are all `wanted`.
std::size_t count_runs(std::string_view text, bool (*wanted)(char), std::size_t shortest) {
  std::size_t runs = 0;
  std::size_t length = 0;
  for (const char c : text) {
    length = wanted(c) ? length + 1 : 0;
    if (length == shortest) ++runs;
  }
  return runs;
}

/// Each 9 of a form stands for a digit. `text` starts and ends with a blank. Says whether it held any of the forms.
bool blank_out(std::string& text, std::initializer_list<std::string_view> forms) {
  auto masked = text;
  std::ranges::replace_if(masked, is_digit, '9');
  bool found = false;
  for (const auto form : forms) {
    for (auto at = masked.find(form); at != std::string::npos; at = masked.find(form, at + 1)) {
      if (masked[at - 1] == '9' || masked[at + form.size()] == '9') continue;
      text.replace(at, form.size(), form.size(), ' ');
      found = true;
    }
  }
  return found;
}

bool is_label(std::string_view word) {
  if (const auto year = parse_unsigned(word)) return *year >= 2010 && *year < 2040;
  if (has_only(word, "0123456789.")) return word.find('.') <= 2 && split(word, '.')[1].size() <= 2;
  const auto number = std::min(word.find_first_of(decimal_digits), word.size());
  const auto name = word.substr(0, number);
  return parse_unsigned(word.substr(number)) && std::ranges::all_of(name, is_letter) && !is_among(name, "n x nx");
}

void blank_out_labels(std::string& text) {
  auto spaced = text;
  std::ranges::replace_if(spaced, [](char c) { return cell_separators.find(c) != std::string_view::npos; }, ' ');
  const auto words = split_at_blanks(spaced);
  if (std::ranges::none_of(words, is_word)) return;
  for (const auto word : words) {
    if (is_label(word))
      text.replace(static_cast<std::size_t>(word.data() - spaced.data()), word.size(), word.size(), ' ');
  }
}

}  // namespace

bool is_word(std::string_view text) { return text.size() >= 3 && std::ranges::all_of(text, is_letter); }

std::string without_labels(std::string_view text) {
  auto rest = " " + lower_case(text) + " ";
  blank_out(rest, {"9d"});
  // Without a date, 16:32 may be a shape.
  if (blank_out(rest, {"9999-99-99", "9999/99/99", "99.99.9999", "99/99/9999", "9/99/9999", "99/9/9999", "9/9/9999"})) {
    blank_out(rest, {"99:99:99", "99:99", "9:99"});
  }
  blank_out_labels(rest);
  return rest;
}

bool is_prose(std::string_view text) {
  auto rest = replace_all(with_plain_blanks(without_labels(text)), "×", " ");
  // Full-width digits would pass for letters.
  for (const auto* digit : {"０", "１", "２", "３", "４", "５", "６", "７", "８", "９"}) {
    rest = replace_all(std::move(rest), digit, "9");
  }
  const auto first = std::ranges::find_if(rest, [](char c) { return is_digit(c) || is_letter(c); });
  if (first != rest.end() && is_digit(*first)) return false;
  return count_runs(rest, is_letter, 3) >= count_runs(rest, is_digit, 1);
}

}  // namespace gpuqual
