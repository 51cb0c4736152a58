#pragma once

#include <cfenv>

namespace gpuqual::contract {

/// While it lives, the floating-point exceptions that simulation codes trap kill the process.
class Traps {
 public:
  explicit Traps(bool on) : added_(on ? trapped & ~fegetexcept() : 0) {
    std::feclearexcept(added_);
    feenableexcept(added_);
  }
  ~Traps() { fedisableexcept(added_); }
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;

  /// False on a CPU that cannot trap, as most Arm CPUs cannot.
  static bool are_supported() {
    const Traps traps(true);
    return (fegetexcept() & trapped) == trapped;
  }

 private:
  static constexpr int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

  int added_;
};

}  // namespace gpuqual::contract
