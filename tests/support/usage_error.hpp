#pragma once

#include <string>

#include "gpuqual/errors.hpp"

namespace gpuqual::test {

/// The message of the UsageError that `action` throws, or "" if it throws none.
template <class Action>
std::string usage_error_of(const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return {};
}

}  // namespace gpuqual::test
