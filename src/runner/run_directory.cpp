#include "runner/run_directory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/run_finder.hpp"
#include "runner/run_setup.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

bool has_record(const fs::path& directory_or_record) { return holds_record(run_directory(directory_or_record)); }

bool holds_fleet(const fs::path& directory) {
  try {
    return std::ranges::any_of(read_manifest(directory),
                               [&](const auto& name) { return fs::is_directory(directory / name); });
  } catch (const UsageError&) {
    return false;  // an unrelated file has the manifest's name
  }
}

[[noreturn]] void refuse_to_overwrite(const fs::path& directory, bool resumable = true) {
  throw UsageError(fmt::format("{} already holds a run. {} another directory.", directory.string(),
                               resumable ? "Add --resume to complete it, or name" : "Name"));
}

}  // namespace

Request with_resumed_directory(Request request) {
  if (request.output) request.output = run_directory(*request.output);
  if (!request.resume || request.output) return request;
  auto& words = request.selection.patterns;
  if (words.empty()) throw UsageError("--resume needs the directory of a run: gpuqual run --resume DIR");
  const auto found = std::ranges::find_if(words, has_record);
  if (found == words.end()) {
    throw UsageError(fmt::format("--resume: {} is not the directory of a run, or its {}", words.back(), record_name));
  }
  request.output = run_directory(*found);
  words.erase(found);
  // A record that was cut off in its first line names no cases, and the default suite is no substitute for them.
  if (request.selection.empty()) read_run(*request.output);
  return request;
}

std::optional<Record> open_existing_record(const Request& request) {
  if (!request.output || !has_record(*request.output)) return std::nullopt;
  Record record(*request.output);
  if (record.holds_run() && !request.resume) refuse_to_overwrite(*request.output);
  return record;
}

Record open_new_record(const fs::path& directory, bool resumable) {
  // A record at the top of the directory would hide the runs below it.
  if (holds_fleet(directory)) {
    throw UsageError(fmt::format("{} holds the runs of several GPUs. Name another directory.", directory.string()));
  }
  Record record(directory);
  if (record.holds_run()) refuse_to_overwrite(directory, resumable);
  return record;
}

fs::path output_directory(const Request& request) {
  if (request.output) return *request.output;
  const fs::path parent = "runs";
  const auto name = replace_all(replace_all(timestamp(), ":", ""), "-", "");
  std::error_code error;
  fs::create_directories(parent, error);
  for (int attempt = 1; !error; ++attempt) {
    auto directory = parent / (attempt == 1 ? name : fmt::format("{}-{}", name, attempt));
    if (fs::create_directory(directory, error)) return directory;
  }
  throw UsageError(fmt::format("cannot make a directory under {}: {}. Name one with -o.", fs::absolute(parent).string(),
                               error.message()));
}

}  // namespace gpuqual
