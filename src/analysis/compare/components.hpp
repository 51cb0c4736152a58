#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

/// One part of the software under test, with its version in each of two runs.
struct Component {
  enum class Kind : std::uint8_t { driver, library, gpuqual, cuda_compiler, plugin, variable };

  Kind kind = Kind::driver;
  std::string name;    ///< The name of the library, plugin or environment variable.
  std::string before;  ///< A version, a plugin's hash, or a variable's value (empty if the variable was unset).
  std::string after;
  bool other_copy = false;  ///< True if the same version of a library was loaded from a different file.

  [[nodiscard]] bool changed() const { return before != after || other_copy; }

  auto operator<=>(const Component&) const = default;
};

/// Lists the driver, libraries under test, build and plugins that both runs recorded, and the environment variables
/// whose values differ.
std::vector<Component> components_of(const RunResult& before, const RunResult& after);

}  // namespace gpuqual
