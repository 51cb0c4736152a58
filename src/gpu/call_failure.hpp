#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <source_location>
#include <string_view>

#include "gpuqual/errors.hpp"

namespace gpuqual {

[[noreturn]] inline void throw_call_failure(std::string_view doing, std::string_view status,
                                            const std::source_location& where) {
  throw Error(fmt::format("{} failed: {} ({}:{})", doing, status,
                          std::filesystem::path(where.file_name()).filename().string(), where.line()));
}

}  // namespace gpuqual
