#pragma once

#include <string>

#include "harness/registry.hpp"
#include "workloads/built_in.hpp"

namespace gpuqual {

inline NewCase make(const std::string& id) {
  Registry registry;
  add_built_in_families(registry);
  return registry.make(id);
}

inline Description describe(const std::string& id) { return make(id).description; }

}  // namespace gpuqual
