#pragma once

#include <string>

#include "util/exit_status.hpp"

namespace gpuqual {

/// While it lives, a call of `exit` prints `message` and ends the process with `status`. Without it, a library that
/// calls `exit(0)` half-way through a suite would make the suite pass. The newest guard decides.
class ExitGuard {
 public:
  explicit ExitGuard(int status = exit_failure, std::string message = "FAIL: a case or its library called exit");
  ~ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

 private:
  static const ExitGuard*& active();
  static void on_exit();

  int status_;
  std::string message_;
  const ExitGuard* outer_ = active();
};

}  // namespace gpuqual
