#include "results/record.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "results/json_lines.hpp"
#include "results/record_reader.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view compressed_name = "results.jsonl.gz";

fs::path record_in(const fs::path& directory) {
  std::error_code unreadable;
  const bool compressed =
      !fs::exists(directory / record_name, unreadable) && fs::exists(directory / compressed_name, unreadable);
  return directory / (compressed ? compressed_name : record_name);
}

[[noreturn]] void throw_compressed(const fs::path& file) {
  throw UsageError(
      fmt::format("{} is a compressed run. Unpack it to resume it, or name another directory.", file.string()));
}

void require_within_limits(const fs::path& file, const auto& check) {
  try {
    check();
  } catch (const UsageError& excess) {
    throw RecordUnwritable(fmt::format("cannot write {}: {}", file.string(), excess.what()));
  }
}

}  // namespace

fs::path run_directory(const fs::path& directory_or_record) {
  const auto name = directory_or_record.filename();
  if (name != record_name && name != compressed_name) return directory_or_record;
  return directory_or_record.has_parent_path() ? directory_or_record.parent_path() : ".";
}

bool holds_record(const fs::path& directory) {
  std::error_code unreadable;
  return fs::exists(record_in(directory), unreadable);
}

std::vector<fs::path> runs_in(const fs::path& directory) {
  std::vector<fs::path> runs;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(directory, unreadable)) {
    const auto& path = entry.path();
    if (path.native().ends_with(".jsonl") || path.native().ends_with(".jsonl.gz") || holds_record(path))
      runs.push_back(path);
  }
  std::ranges::sort(runs);
  return runs;
}

Run read_run(const fs::path& directory_or_record, Keep keep) {
  std::error_code unreadable;
  const bool is_directory = fs::is_directory(directory_or_record, unreadable);
  const auto file = is_directory ? record_in(directory_or_record) : directory_or_record;
  if (is_directory && !fs::exists(file, unreadable) && !unreadable) {
    throw UsageError(
        fmt::format("cannot read a run from {}: the directory has no {}", directory_or_record.string(), record_name));
  }
  auto contents = read_record(file, keep);
  if (!contents.run) {
    throw UsageError(fmt::format("{} holds no run: {}", file.string(),
                                 contents.truncated ? "its first line is cut short" : "it is empty"));
  }
  return std::move(*contents.run);
}

Record::Record(const fs::path& directory) : file_(directory / record_name) {
  make_directory(directory);
  if (const auto present = record_in(directory); present != file_) throw_compressed(present);

  constexpr int flags = O_WRONLY | O_APPEND | O_CLOEXEC;
  int number = open(file_.c_str(), flags | O_CREAT | O_EXCL, 0666);
  const bool created = number != -1;
  if (!created && errno == EEXIST) number = open(file_.c_str(), flags);
  if (number == -1) throw UsageError(fmt::format("cannot write {}: {}", file_.string(), system_error_text()));
  descriptor_ = Descriptor(number);

  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) throw UsageError(fmt::format("another gpuqual is writing to {}", directory.string()));
    // Some cluster file systems have no locks. There, only the process that created the file may write to it.
    if (!created) {
      throw UsageError(fmt::format("cannot lock {}: {}. To resume the run, copy it to a file system that has locks.",
                                   file_.string(), system_error_text()));
    }
  }
  auto contents = read_record(file_, Keep::everything);
  if (contents.compressed) throw_compressed(file_);
  run_ = std::move(contents.run);
  budget_ = contents.budget;
  whole_bytes_ = contents.whole_bytes;
  truncated_ = contents.truncated;
}

const Run& Record::run() const {
  if (!run_) throw Error("the record has not been started");
  return *run_;
}

void Record::start(RunHeader header) {
  if (run_) throw Error(fmt::format("{} already holds a run", file_.string()));
  const auto line = encode(header);
  require_within_limits(file_, [&] {
    check_header_size(line, item_bytes(header));
    budget_ = RecordBudget(header);
  });
  write_line(line, true);
  run_.emplace(std::move(header));
}

void Record::append(const Entry& entry) {
  if (!run_) throw Error("the record has not been started");
  auto& run = *run_;
  // Validate first: a line that readers reject would make the whole record unreadable.
  run.require_applicable(entry);
  const auto line = encode(entry);
  require_within_limits(file_,
                        [&] { budget_.charge(entry, {.text_bytes = line.size(), .item_bytes = item_bytes(entry)}); });
  // A driver fault can crash the node, so sync to disk about once a second.
  write_line(line, since_sync_.elapsed_s() > 1 || std::holds_alternative<Finished>(entry));
  run.apply(entry);
}

void Record::write_line(const std::string& line, bool sync) {
  // To repair a truncated file, cut it just before the newline of the last complete line, and write that newline again,
  // since it may have been missing.
  const auto kept_bytes = whole_bytes_ == 0 ? 0 : whole_bytes_ - 1;
  const bool repaired = !truncated_ || (ftruncate(descriptor_.get(), static_cast<off_t>(kept_bytes)) == 0 &&
                                        descriptor_.write_all(whole_bytes_ == 0 ? "" : "\n"));
  const bool written = repaired && descriptor_.write_all(line + '\n');
  truncated_ = !written || (sync && fdatasync(descriptor_.get()) != 0 && errno != EINVAL);
  if (truncated_) throw RecordUnwritable(fmt::format("cannot write {}: {}", file_.string(), system_error_text()));
  whole_bytes_ += line.size() + 1;
  if (sync) since_sync_ = {};
}

}  // namespace gpuqual
