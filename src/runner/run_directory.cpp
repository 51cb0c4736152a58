#include "runner/run_directory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/run_finder.hpp"
#include "runner/timestamp.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

bool has_record(const fs::path& folder_or_record) { return holds_record(run_folder(folder_or_record)); }

bool holds_fleet(const fs::path& folder) {
  try {
    return std::ranges::any_of(read_roster(folder), [&](const auto& name) { return fs::is_directory(folder / name); });
  } catch (const UsageError&) {
    return false;  // someone else's file of that name
  }
}

[[noreturn]] void refuse_to_overwrite(const fs::path& folder, bool resumable = true) {
  throw UsageError(fmt::format("{} already holds a run. {} another folder.", folder.string(),
                               resumable ? "Add --resume to complete it, or name" : "Name"));
}

}  // namespace

Request with_resumed_folder(Request request) {
  if (request.output) request.output = run_folder(*request.output);
  if (!request.resume || request.output) return request;
  auto& words = request.selection.patterns;
  if (words.empty()) throw UsageError("--resume needs the folder of a run: gpuqual run --resume DIR");
  const auto found = std::ranges::find_if(words, has_record);
  if (found == words.end()) {
    throw UsageError(fmt::format("--resume: {} is not the folder of a run, or its {}", words.back(), record_name));
  }
  request.output = run_folder(*found);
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

Record open_new_record(const fs::path& folder, bool resumable) {
  // A run there would stand for the whole folder, and hide the others.
  if (holds_fleet(folder)) {
    throw UsageError(fmt::format("{} holds the runs of several cards. Name another folder.", folder.string()));
  }
  Record record(folder);
  if (record.holds_run()) refuse_to_overwrite(folder, resumable);
  return record;
}

fs::path make_default_folder() {
  const fs::path parent = "runs";
  const auto name = replace_all(replace_all(timestamp(), ":", ""), "-", "");
  std::error_code error;
  fs::create_directories(parent, error);
  for (int attempt = 1; !error; ++attempt) {
    auto folder = parent / (attempt == 1 ? name : fmt::format("{}-{}", name, attempt));
    if (fs::create_directory(folder, error)) return folder;
  }
  throw UsageError(fmt::format("cannot make a folder under {}: {}. Name one with -o.", fs::absolute(parent).string(),
                               error.message()));
}

}  // namespace gpuqual
