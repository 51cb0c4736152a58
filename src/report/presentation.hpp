#pragma once

#include <cstdint>

#include "analysis/redactor.hpp"
#include "util/terminal.hpp"

namespace gpuqual {

enum class Format : std::uint8_t { terminal, markdown, json, junit, html };

/// How much the terminal format shows: only the verdict's line, also the summary and the main findings, or everything.
enum class Verbosity : std::uint8_t { quiet, normal, verbose };

/// How a result is to be shown.
struct Presentation {
  Format format = Format::terminal;  ///< Applies only to a comparison.
  Privacy privacy = Privacy::hide;
  Verbosity verbosity = Verbosity::normal;
  /// True if the cases have just run on this machine, so that a command to repeat each regression is of use at once.
  bool can_repeat = false;
  Terminal terminal;  ///< Describes standard output.
};

}  // namespace gpuqual
