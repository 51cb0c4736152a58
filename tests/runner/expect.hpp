#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/runner/sandbox.hpp"

namespace gpuqual::test {

/// Succeeds if the command exited with `status`, and printed `words` on either stream.
inline testing::AssertionResult exits(const Ended& ended, int status, const std::string& words = "") {
  if (ended.status == status && ended.text().find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected " << status << " and \"" << words << "\", got " << ended.status
                                     << " and:\n"
                                     << ended.text();
}

}  // namespace gpuqual::test
