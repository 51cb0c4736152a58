#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "results/machine.hpp"

namespace gpuqual {

/// Describes each plugin that is in both lists with different contents. A plugin that is in only one list is ignored,
/// because records of the first release list no plugins.
std::vector<std::string> plugin_differences(const std::vector<PluginFile>& recorded,
                                            const std::vector<PluginFile>& present);

/// Hashes the files of a run's plugins, and detects when one changes afterwards. Several threads may use it at once.
class PluginWatcher {
 public:
  explicit PluginWatcher(std::vector<std::string> paths);

  /// The plugins as they were when this was constructed. A file that could not be read has an empty hash.
  [[nodiscard]] const std::vector<PluginFile>& original() const { return original_; }
  /// Describes each plugin whose contents have changed. It reads the files again only if their metadata has changed.
  [[nodiscard]] std::vector<std::string> changes();

 private:
  std::vector<std::string> paths_;
  std::mutex mutex_;
  std::string metadata_;  // the files' metadata when `latest_` was computed
  std::vector<PluginFile> original_;
  std::vector<PluginFile> latest_;
};

}  // namespace gpuqual
