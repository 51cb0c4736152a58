#pragma once

#include <set>
#include <string>

#include "core/run.hpp"

namespace gpuqual {

/// The names of the vendor libraries that the cases of a run call.
inline std::set<std::string> libraries_under_test(const Run& run) {
  std::set<std::string> names;
  for (const auto& record : run.cases()) {
    names.insert(record.description.libraries.begin(), record.description.libraries.end());
  }
  return names;
}

}  // namespace gpuqual
