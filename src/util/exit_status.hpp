#pragma once

#include <functional>
#include <string_view>

namespace gpuqual {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_no_verdict = 3;
/// Only the workers exit with this status, which ctest counts as a skipped test.
inline constexpr int exit_all_skipped = 77;

/// Runs the body of `main`, and turns an exception into a message and an exit status.
int guarded_main(std::string_view program, const std::function<int()>& body) noexcept;

}  // namespace gpuqual
