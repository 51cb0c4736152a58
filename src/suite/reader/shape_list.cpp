#include "suite/reader/shape_list.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "suite/reader/columns.hpp"
#include "suite/reader/size_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view list_punctuation = "()[], ";

/// Normalises a line, and removes the type names that libraries print before a bracket.
std::string without_type_names(std::string_view line) {
  auto text = normalise(line);
  for (const auto* name : {"torch.size(", "tensorshape(", "np.array(", "array(", "tensor("})
    text = replace_all(text, name, "(");
  return text;
}

/// Removes a leading `sizes=` or `shape=`, and returns whether there was one.
bool remove_variable(std::string& text) {
  const auto equals = text.find('=');
  if (equals == std::string::npos || SizeColumn(text.substr(0, equals)).role != SizeColumn::shape) return false;
  text.erase(0, equals + 1);
  return true;
}

bool is_axis(std::string_view word) { return starts_with_digit(word) && has_only(word, "0123456789^+-"); }

}  // namespace

bool ShapeList::opens(std::string_view text) {
  if (!has_any(text, "([")) return false;
  auto plain = without_type_names(text);
  remove_variable(plain);
  // No directive or title starts like this, so a mistake in the first number is reported as one in a shape.
  if (plain.starts_with('[') && has_any(plain.substr(1, 1), "([0123456789")) return true;
  const auto words = split_words(plain, list_punctuation);
  return has_any(plain.substr(0, 1), "([") && (words.empty() || is_axis(words.front()));
}

std::string ShapeList::only_shape(std::string_view text) {
  ShapeList list;
  const auto shapes = list.read(text);
  if (list.is_open() || shapes.size() != 1) refuse_text(text, "is not one shape, such as (512, 512)");
  return shapes.front();
}

void ShapeList::open_brackets(char bracket, std::string_view line) {
  if (!axes_.empty()) refuse_text(line, "has a number beside a shape. Write a length as (4099,).");
  closers_ += bracket == '(' ? ')' : ']';
  in_innermost_ = true;
}

std::string ShapeList::close_brackets(bool may_be_lengths) {
  // The parentheses of array([1, 2]) are not a list around a shape.
  const bool is_outermost = closers_.size() == 1 || closers_ == ")]";
  closers_.pop_back();
  if (may_be_lengths && is_outermost && axes_.size() > 1) {
    refuse_text(fmt::format("{}", fmt::join(axes_, ", ")),
                "could be one shape or a list of lengths. Write the shape as NxN, or one length on each line.");
  }
  in_innermost_ = false;
  return fmt::format("{}", fmt::join(std::exchange(axes_, {}), "x"));
}

std::vector<std::string> ShapeList::read(std::string_view line) {
  auto text = without_type_names(line);
  // Outermost brackets that have a name or span lines are more likely a list than a shape.
  const bool may_be_lengths = is_open() || remove_variable(text);
  std::vector<std::string> shapes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '(' || c == '[') {
      open_brackets(c, line);
    } else if (c == ')' || c == ']') {
      if (!closers_.ends_with(c)) refuse_text(line, "has brackets that do not pair up");
      if (auto shape = close_brackets(may_be_lengths); !shape.empty()) shapes.push_back(std::move(shape));
    } else if (c != ',' && c != ' ') {
      const auto word = text.substr(at, text.find_first_of(list_punctuation, at) - at);
      if (!is_axis(word)) refuse_text(line, "has something other than whole numbers in or after its brackets");
      if (!in_innermost_) refuse_text(line, "has a number beside a shape. Write a length as (4099,).");
      axes_.push_back(word);
      at += word.size() - 1;
    }
  }
  return shapes;
}

}  // namespace gpuqual
