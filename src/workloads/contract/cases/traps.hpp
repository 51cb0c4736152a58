#pragma once

#include <cfenv>

namespace gpuqual::contract {

/// While this object exists, an invalid operation, a division by zero or an overflow raises SIGFPE. Simulation codes
/// often run that way.
class Traps {
 public:
  explicit Traps(bool on) : added_(on ? trapped & ~fegetexcept() : 0) {
    std::feclearexcept(added_);
    feenableexcept(added_);
  }
  ~Traps() { fedisableexcept(added_); }
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;

  /// Returns false on a CPU that cannot trap these exceptions, which includes most Arm CPUs.
  static bool are_supported() {
    const Traps traps(true);
    return (fegetexcept() & trapped) == trapped;
  }

 private:
  static constexpr int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

  int added_;
};

}  // namespace gpuqual::contract
