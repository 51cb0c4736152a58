#include "workloads/fft/cases/wisdom.hpp"

#include <filesystem>
#include <map>
#include <stdexcept>

#include "toolkit/toolkit.hpp"
#include "util/text.hpp"
#include "util/whole_file.hpp"

namespace gpuqual::fft {
namespace {

/// A failure costs only another measurement, so it is no error of the case.
void publish(const std::filesystem::path& file, const std::string& text) {
  try {
    std::filesystem::create_directories(file.parent_path());
    write_whole(file, text);
  } catch (const std::runtime_error&) {
    return;
  }
}

std::string load_or_measure(const std::string& key, const std::function<std::string()>& measure) {
  const std::filesystem::path directory = environment(cache_variable);
  if (directory.empty()) return measure();
  // A file for each key, so that workers that run side by side never overwrite each other's results.
  const auto file = directory / (replace_all(key, "/", "-") + ".wisdom");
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
