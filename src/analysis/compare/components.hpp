#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

/// One part of the software under test, as each of two runs had it.
struct Component {
  enum class Kind : std::uint8_t { driver, library, gpuqual, cuda_compiler, plugin, variable };

  Kind kind = Kind::driver;
  std::string name;    ///< Of a library, a plugin or a variable.
  std::string before;  ///< Its version, a plugin's hash, or the value of a variable, which is empty if it was not set.
  std::string after;
  bool other_copy = false;  ///< True if a library was loaded from another file.

  [[nodiscard]] bool changed() const { return before != after || other_copy; }

  auto operator<=>(const Component&) const = default;
};

/// The driver, the libraries under test, the build and the plugins, where both runs have them; and the variables that
/// differ.
std::vector<Component> components_of(const RunResult& before, const RunResult& after);

}  // namespace gpuqual
