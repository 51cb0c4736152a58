#include "util/exit_status.hpp"

#include <iostream>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {

int guarded_main(std::string_view program, const std::function<int()>& body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    std::cerr << program << ": " << printable(error.what()) << '\n';
    return dynamic_cast<const UsageError*>(&error) != nullptr ? exit_usage : exit_failure;
  }
}

}  // namespace gpuqual
