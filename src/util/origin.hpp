#pragma once

#include <string>

#include "gpuqual/errors.hpp"

namespace gpuqual {

/// Puts `origin`, such as "sizes.txt:7: ", before the message of a UsageError that `action` throws.
template <class Action>
void at_origin(const std::string& origin, const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(origin + error.what());
  }
}

}  // namespace gpuqual
