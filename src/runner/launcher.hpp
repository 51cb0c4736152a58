#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "results/plugin_files.hpp"
#include "results/run.hpp"
#include "runner/kernel_cache.hpp"
#include "runner/worker.hpp"

namespace gpuqual {

enum class Job : std::uint8_t { describe, machine, gpus, check, time, probe };

/// Starts workers as the settings of a run say. Unless those name another build, they lie beside the running program.
class Launcher {
 public:
  /// Throws UsageError for a toolkit that cannot be used.
  Launcher(RunSettings settings, Console& console);

  /// The same, with the workers of the running program.
  [[nodiscard]] Launcher of_own_build() const;
  /// The same, with another cap on memory or none.
  [[nodiscard]] Launcher with_memory(std::optional<std::uint64_t> bytes) const;
  /// The same, for that many workers at once: each keeps to `cpu_slots` shares of the CPUs, and has longer if a share
  /// is under one.
  [[nodiscard]] Launcher shared_by(int workers, int cpu_slots) const;
  /// The same, with workers that see no other GPU.
  [[nodiscard]] Launcher on_gpu(const VisibleGpu& gpu) const;
  /// The same, with the time-outs that a GPU of this speed in FP64 needs.
  [[nodiscard]] Launcher with_timeouts_for(double flops_per_s) const;

  /// The one that its workers are confined to, if any.
  [[nodiscard]] const std::optional<VisibleGpu>& gpu() const { return gpu_; }
  /// The plugins that its workers load. All copies of a launcher share the one watcher.
  [[nodiscard]] PluginWatcher& plugins() const { return *plugins_; }

  void use(const KernelCache& cache) { cache.apply_to(variables_); }
  /// FFTW chooses other plans each time that it measures, so runs that are compared do well to share them.
  void share_plans_with(const Launcher& other) { variables_[cache_variable] = other.variables_.at(cache_variable); }
  /// Throws Error unless the program for `job` is there.
  void require(Job job) const;
  /// Throws UsageError if CUDA_HOME or the loaded module names a toolkit that is missing or ambiguous.
  void require_usable_toolkit() const;
  [[nodiscard]] std::unique_ptr<Worker> start(Job job) const;

  [[nodiscard]] double case_timeout_s(const Description& description) const;
  /// For describing, probing, canaries and exiting.
  [[nodiscard]] double chore_timeout_s() const;
  [[nodiscard]] std::string repeat_command(const std::string& id) const;

 private:
  [[nodiscard]] std::filesystem::path program_for(Job job) const;

  RunSettings settings_;
  std::shared_ptr<PluginWatcher> plugins_ = std::make_shared<PluginWatcher>(settings_.plugins);
  Environment variables_;
  Console& console_;
  std::optional<VisibleGpu> gpu_;
  double slowdown_ = 1;
  std::optional<double> gpu_flops_per_s_;
};

/// The word that starts this program from a shell, in any directory.
std::string own_command();
/// The same for the build whose workers a run used.
std::string command_of(const RunSettings& settings);

}  // namespace gpuqual
