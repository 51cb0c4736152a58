#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpuqual {

/// Lower case, one spelling of "times", and no blanks except those that keep two numbers apart.
std::string normalise(std::string_view pattern);

/// "512, 512", "512 512" and "512*512" as "512x512", with braces and powers left as they are. Throws UsageError for
/// text that is no size or has two readings.
std::string spell_size(std::string_view typed);

enum class Doubt : std::uint8_t { where_likely, always };

/// Refuses a size whose commas or blanks could mark thousands as well as separate axes.
void refuse_thousands(std::string_view typed, Doubt doubt = Doubt::where_likely);

}  // namespace gpuqual
