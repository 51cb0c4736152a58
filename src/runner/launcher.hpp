#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/run.hpp"
#include "runner/kernel_cache.hpp"
#include "runner/worker.hpp"

namespace gpuqual {

enum class Job : std::uint8_t { describe, probe, check, time };

/// Starts workers as the settings of a run say. They lie beside the running program.
class Launcher {
 public:
  /// Throws UsageError for a toolkit that cannot be used.
  Launcher(RunSettings settings, Console& console);

  void use(const KernelCache& cache) { cache.apply_to(variables_); }
  /// Throws Error unless the program for `job` is there.
  static void require(Job job);
  [[nodiscard]] std::unique_ptr<Worker> start(Job job) const;

  [[nodiscard]] double case_timeout_s(const Description& description) const;
  /// For describing, probing, canaries and exiting.
  [[nodiscard]] double chore_timeout_s() const;
  [[nodiscard]] std::string repeat_command(const std::string& id) const;

 private:
  RunSettings settings_;
  Environment variables_;
  Console& console_;
};

/// The word that starts this program from a shell, in any folder.
std::string own_command();

}  // namespace gpuqual
