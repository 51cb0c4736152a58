#include "results/plugin_files.hpp"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string hash_of(const std::filesystem::path& file) {
  std::error_code unreadable;
  const auto contents = std::filesystem::is_regular_file(file, unreadable) ? read_if_present(file) : "";
  return contents.empty() ? "" : fmt::format("{:016x}", text_hash(contents));
}

std::vector<PluginFile> hash_files(const std::vector<std::string>& paths) {
  std::vector<PluginFile> plugins;
  plugins.reserve(paths.size());
  for (const std::filesystem::path path : paths) plugins.push_back({.name = path.filename(), .hash = hash_of(path)});
  return plugins;
}

/// Returns a string that changes after any write to one of the files. It uses ctime, since `cp -p` preserves mtime.
std::string metadata_of(const std::vector<std::string>& paths) {
  std::string metadata;
  for (const auto& path : paths) {
    struct stat status = {};
    stat(path.c_str(), &status);  // a missing file leaves zeros
    metadata +=
        fmt::format("{} {} {}.{}\n", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return metadata;
}

/// Plugins in different directories may have the same name.
std::map<std::string, std::multiset<std::string>> hashes_by_name(const std::vector<PluginFile>& plugins) {
  std::map<std::string, std::multiset<std::string>> hashes;
  for (const auto& plugin : plugins) hashes[plugin.name].insert(plugin.hash.empty() ? "none" : plugin.hash);
  return hashes;
}

}  // namespace

std::vector<std::string> plugin_differences(const std::vector<PluginFile>& recorded,
                                            const std::vector<PluginFile>& present) {
  const auto now = hashes_by_name(present);
  std::vector<std::string> differences;
  for (const auto& [name, hashes] : hashes_by_name(recorded)) {
    const auto found = now.find(name);
    if (found == now.end() || found->second == hashes) continue;
    differences.push_back(fmt::format("the hash of the plugin {} was {} and is {}", name, fmt::join(hashes, ", "),
                                      fmt::join(found->second, ", ")));
  }
  return differences;
}

PluginWatcher::PluginWatcher(std::vector<std::string> paths)
    : paths_(std::move(paths)), metadata_(metadata_of(paths_)), original_(hash_files(paths_)), latest_(original_) {}

std::vector<std::string> PluginWatcher::changes() {
  const std::scoped_lock lock(mutex_);
  if (auto metadata = metadata_of(paths_); metadata != metadata_) {
    metadata_ = std::move(metadata);
    latest_ = hash_files(paths_);
  }
  return plugin_differences(original_, latest_);
}

}  // namespace gpuqual
