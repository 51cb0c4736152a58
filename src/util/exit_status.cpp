#include "util/exit_status.hpp"

#include "gpuqual/errors.hpp"
#include "util/terminal.hpp"

namespace gpuqual {

int guarded_main(std::string_view program, const std::function<int()>& body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    print_message(error.what(), TextStyle::red, program);
    return dynamic_cast<const UsageError*>(&error) != nullptr ? exit_usage : exit_failure;
  }
}

}  // namespace gpuqual
