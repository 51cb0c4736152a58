#include "workloads/fft/wisdom.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "core/text.hpp"
#include "core/toolkit.hpp"

namespace gpuqual::fft {
namespace {

/// Readers see all of the file or none. A failure costs only another measurement, so it is no error of the case.
void publish(const std::filesystem::path& file, const std::string& text) {
  auto draft = file;
  draft += "." + std::to_string(getpid());
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  std::ofstream out(draft);
  out << text;
  out.close();
  if (out.good()) std::filesystem::rename(draft, file, ignored);
  std::filesystem::remove(draft, ignored);
}

std::string load_or_measure(const std::string& key, const std::function<std::string()>& measure) {
  const std::filesystem::path folder = environment(cache_variable);
  if (folder.empty()) return measure();
  // A file for each key, so that workers that run side by side never overwrite each other's results.
  const auto file = folder / (replace_all(key, "/", "-") + ".wisdom");
  auto wisdom = read_if_present(file);
  if (wisdom.empty()) {
    wisdom = measure();
    publish(file, wisdom);
  }
  return wisdom;
}

}  // namespace

const std::string& shared_wisdom(const std::string& key, const std::function<std::string()>& measure) {
  static std::map<std::string, std::string> known;
  if (!known.contains(key)) known.emplace(key, load_or_measure(key, measure));
  return known.at(key);
}

}  // namespace gpuqual::fft
