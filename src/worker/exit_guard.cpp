#include "worker/exit_guard.hpp"

#include <cstdlib>
#include <iostream>
#include <utility>

#include "gpuqual/errors.hpp"

namespace gpuqual {

ExitGuard::ExitGuard(int status, std::string message) : status_(status), message_(std::move(message)) {
  static const bool watching = std::atexit(on_exit) == 0;
  if (!watching) throw Error("cannot watch for an early exit");
  active() = this;
}

ExitGuard::~ExitGuard() { active() = outer_; }

const ExitGuard*& ExitGuard::active() {
  static const ExitGuard* guard = nullptr;
  return guard;
}

void ExitGuard::on_exit() {
  if (active() == nullptr) return;
  std::cout.flush();
  std::cerr << active()->message_ << '\n';
  std::_Exit(active()->status_);
}

}  // namespace gpuqual
