#include "core/suite/prose.hpp"

#include <algorithm>

#include "core/suite/cells.hpp"
#include "core/text.hpp"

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

}  // namespace

std::string without_dates(std::string_view text) {
  auto rest = " " + lower_case(text) + " ";
  blank_out(rest, {"9d"});
  // Without a date, 16:32 may be a shape.
  if (blank_out(rest, {"9999-99-99", "9999/99/99", "99.99.9999", "99/99/9999", "9/99/9999", "99/9/9999", "9/9/9999"})) {
    blank_out(rest, {"99:99:99", "99:99", "9:99"});
  }
  return rest;
}

bool is_prose(std::string_view text) {
  auto rest = without_dates(text);
  for (const auto* sign : {"×", "\u00a0", "\u202f"}) rest = replace_all(std::move(rest), sign, " ");
  // Full-width digits would pass for letters.
  for (const auto* digit : {"０", "１", "２", "３", "４", "５", "６", "７", "８", "９"}) {
    rest = replace_all(std::move(rest), digit, "9");
  }
  const auto first = std::ranges::find_if(rest, [](char c) { return is_digit(c) || is_letter(c); });
  if (first != rest.end() && is_digit(*first)) return false;
  return count_runs(rest, is_letter, 3) >= count_runs(rest, is_digit, 1);
}

}  // namespace gpuqual
