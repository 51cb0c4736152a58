#pragma once

#include <optional>
#include <string>
#include <string_view>

// Numbers and shapes as people type them. Ambiguous text throws a UsageError that gives both readings.
namespace gpuqual {

/// Lower-cases a pattern, turns × into x, and removes every space that does not separate two numbers.
std::string normalise(std::string_view pattern);
/// Rewrites "512, 512", "512 512" and "512*512" as "512x512". Braces and powers are left as they are.
std::string spell_size(std::string_view typed);
/// Refuses a size from `spell_size` that has an axis such as 508^3, which often stands for 508x508x508.
void refuse_square_or_cube(std::string_view size);
/// Refuses a size such as "16,384", whose commas or spaces probably mark thousands. With `strict`, it also refuses one
/// such as "128,128", where that is merely possible.
void refuse_thousands(std::string_view typed, bool strict = false);
/// The digits of a cell such as `512.0`, `512,00`, `1,048,576` or `5.12E+02`, or nullopt if it is not a number.
/// The row's `separator` determines the decimal mark.
std::optional<std::string> whole_number(std::string_view cell, char separator);
/// True if the cell has a comma or a space that could separate two axes.
bool could_be_shape(std::string_view cell);

}  // namespace gpuqual
