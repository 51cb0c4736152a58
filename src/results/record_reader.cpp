#include "results/record_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <utility>

#include "gpuqual/errors.hpp"
#include "results/fields.hpp"
#include "util/files.hpp"
#include "util/host.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// A block is small enough that its text and its decoded entries stay in a core's cache.
constexpr std::size_t block_bytes = std::size_t{256} << 10U;
constexpr auto npos = std::string_view::npos;

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

/// True if `text` could be a truncated header, as left by a process that was killed during its first write.
bool starts_a_header(std::string_view text) {
  const auto opening = fmt::format("{{\"format\":{},", record_format);
  return text.starts_with(opening) || opening.starts_with(text);
}

bool names_a_header_field(std::string_view text) {
  bool named = false;
  const RunHeader header;
  fields(header, [&](const char* name, const auto&) { named |= text.find(fmt::format("\"{}\"", name)) != npos; });
  return named;
}

/// If the file that starts with `block` is clearly not a record, says what it seems to be. Otherwise returns "".
std::string_view other_file_kind(std::string_view block) {
  const auto text = without_byte_order_mark(block);
  const auto line = trim(text.substr(0, text.find('\n')));
  if (text.empty()) return {};
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return "UTF-16 (save it as UTF-8)";
  if (!line.starts_with('{')) {
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\r' && c != '\n'; };
    if (std::ranges::any_of(text, is_control)) return "binary";
    if (line.empty()) return "text that starts with a blank line";
    return line.find(',') == npos || line.starts_with('[') ? "text that starts with no JSON object" : "CSV or the like";
  }
  if (line == "{" || !names_a_header_field(line)) {
    if (text.find("\"context\"") != npos && text.find("\"benchmarks\"") != npos) return "Google Benchmark's JSON";
    if (line == "{" && trim(text) != line) return "JSON that is spread over several lines";
    if (block.size() == block_bytes && text.find('\n') == npos) return "one long line of something else";
  }
  return {};
}

/// Reads a file in blocks of whole lines. Only the last block may lack a final newline.
class LineSource {
 public:
  explicit LineSource(const fs::path& file) : file_(file), input_(file) {
    // Reserve space for a long header. Untouched pages cost nothing, and growing the buffer costs more than the read.
    std::error_code unknown;
    if (const auto bytes = fs::file_size(file, unknown); !unknown)
      buffer_.reserve(std::min<std::size_t>(bytes, 64U << 20U));
    read_block();
  }

  [[nodiscard]] std::string_view buffered() const { return buffer_; }
  [[nodiscard]] bool all_buffered() const { return input_.ended(); }
  [[nodiscard]] bool compressed() const { return input_.compressed(); }
  [[nodiscard]] bool done() const { return buffer_.empty() && input_.ended(); }

  /// `take_header` and `take_block` overwrite `text`, and reuse its allocation.
  void take_header(std::string& text) {
    HeaderLimit limit;
    const auto origin = file_.string() + ":1: ";
    take(find_line_end([&](std::string_view start) { at_origin(origin, [&] { limit.check(start); }); }), text);
  }
  void take_block(std::string& text) {
    read_block();
    const auto check_length = [&](std::string_view start) {
      if (start.size() <= max_line_bytes) return;
      throw UsageError(fmt::format("{}: a line exceeds the limit of {}", file_.string(), format_bytes(max_line_bytes)));
    };
    take(find_line_end(check_length) == npos ? npos : buffer_.rfind('\n'), text);
  }

 private:
  void read_block() {
    const auto before = buffer_.size();
    buffer_.resize(before + block_bytes);
    buffer_.resize(before + input_.read(std::span(buffer_).subspan(before)));
  }

  /// Reads until the buffer has a newline, and returns its position, or npos at the end of the file. `check_length` is
  /// called with the line so far, and throws if it is too long.
  std::size_t find_line_end(const std::function<void(std::string_view)>& check_length) {
    for (std::size_t searched = 0;; read_block()) {
      const auto end = buffer_.find('\n', searched);
      check_length(buffered().substr(0, end));
      if (end != npos || input_.ended()) return end;
      searched = buffer_.size();
    }
  }

  void take(std::size_t line_end, std::string& text) {
    const auto size = line_end == npos ? buffer_.size() : line_end + 1;
    text.assign(buffer_, size);
    text.swap(buffer_);
    text.resize(size);
  }

  fs::path file_;
  InputFile input_;
  std::string buffer_;
};

struct Line {
  std::size_t bytes = 0;  // the length without the newline
  bool ended = false;
  std::optional<Entry> entry;
  std::optional<std::string> damage;
  std::size_t item_bytes = 0;
  // Consecutive empty lines share one Line, since they would otherwise take far more memory than their text.
  std::size_t count = 1;
};

/// The length of the first line, without its line end. Consecutive empty lines count as one.
std::size_t first_line_bytes(std::string_view text) {
  const auto last_blank_end = text.substr(0, text.find_first_not_of(" \t\r\n")).rfind('\n');
  return last_blank_end != npos ? last_blank_end : std::min(text.find('\n'), text.size());
}

/// Decodes the lines of `text`, up to and including the first damaged one.
void decode_lines(std::string_view text, Keep keep, std::vector<Line>& lines) {
  while (!text.empty()) {
    const auto piece = text.substr(0, first_line_bytes(text));
    const bool ended = piece.size() < text.size();
    text.remove_prefix(ended ? piece.size() + 1 : piece.size());
    if (trim(piece).empty()) {
      const auto line_ends = static_cast<std::size_t>(std::ranges::count(piece, '\n'));
      lines.push_back({.bytes = piece.size(), .ended = ended, .count = line_ends + 1});
      continue;
    }
    try {
      lines.push_back({piece.size(), ended, decode_entry(piece, keep)});
      if (auto& line = lines.back(); line.entry) line.item_bytes = item_bytes(*line.entry);
    } catch (const UsageError& error) {
      lines.push_back({.ended = ended, .damage = error.what()});
      return;
    }
  }
}

/// Builds the RecordContents from decoded lines, which must be added in file order.
class ContentsBuilder {
 public:
  explicit ContentsBuilder(fs::path file) : file_(std::move(file)) {}

  void add_header(std::string text) {
    Line line{.bytes = text.size(), .ended = text.ends_with('\n')};
    if (line.ended) text.resize(--line.bytes);
    try {
      auto header = decode_header(text);
      std::string().swap(text);
      contents_.budget = RecordBudget(header);
      contents_.run.emplace(std::move(header));
    } catch (const UsageError& error) {
      if (!starts_a_header(without_byte_order_mark(text))) throw_at_line(error.what());
      line.damage = error.what();
    }
    advance(line);
  }

  void add(Line& line) {
    if (!line.damage) charge(line);
    try {
      if (line.entry && contents_.run) contents_.run->apply(std::move(*line.entry));
    } catch (const UsageError& error) {
      line.damage = error.what();
    }
    advance(line);
  }

  [[noreturn]] void throw_at_line(std::string_view cause) const {
    throw UsageError(fmt::format("{}:{}: {}", file_.string(), number_, cause));
  }

  RecordContents result() && { return std::move(contents_); }

 private:
  void charge(const Line& line) {
    try {
      if (line.entry) {
        contents_.budget.charge(*line.entry, {.text_bytes = line.bytes, .item_bytes = line.item_bytes});
      } else {
        contents_.budget.charge_ignored(line.count, line.bytes);
      }
    } catch (const UsageError& error) {
      throw_at_line(error.what());
    }
  }

  void advance(const Line& line) {
    if (line.damage && line.ended) throw_at_line(*line.damage);
    if (!line.damage) contents_.whole_bytes += line.bytes + 1;
    contents_.truncated = !line.ended;
    number_ += line.count;
  }

  fs::path file_;
  std::size_t number_ = 1;
  RecordContents contents_;
};

/// Decodes a record on several threads. Each takes a block, decodes it, and waits for its turn to add it to the
/// builder. The thread that allocates an entry thus also frees it, which is much cheaper than freeing it on another.
class DecodePipeline {
 public:
  DecodePipeline(LineSource& source, ContentsBuilder& builder, Keep keep)
      : source_(source), builder_(builder), keep_(keep) {}

  /// If several blocks have errors, throws the one that comes first in the file.
  void run(int threads) {
    for_each_index(static_cast<std::size_t>(threads), [this](std::size_t /*thread*/) { work(); });
    if (error_) std::rethrow_exception(error_);
  }

 private:
  static std::exception_ptr error_of(const auto& action) {
    try {
      action();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void work() {
    std::string text;
    std::vector<Line> lines;
    for (bool failed = false; !failed; lines.clear()) {
      std::unique_lock reading(source_mutex_);
      if (source_failed_ || source_.done()) return;
      const auto block = blocks_taken_++;
      auto error = error_of([&] { source_.take_block(text); });
      source_failed_ = error != nullptr;
      reading.unlock();

      if (!error) error = error_of([&] { decode_lines(text, keep_, lines); });

      std::unique_lock adding(builder_mutex_);
      turn_.wait(adding, [&] { return blocks_added_ == block; });
      if (!error_)
        error_ = error ? error : error_of([&] {
          for (auto& line : lines) builder_.add(line);
        });
      failed = error_ != nullptr;
      ++blocks_added_;
      adding.unlock();
      turn_.notify_all();
    }
  }

  std::mutex source_mutex_;
  LineSource& source_;
  std::size_t blocks_taken_ = 0;
  bool source_failed_ = false;

  std::mutex builder_mutex_;
  ContentsBuilder& builder_;
  std::size_t blocks_added_ = 0;
  std::exception_ptr error_;
  std::condition_variable turn_;

  Keep keep_;
};

}  // namespace

RecordContents read_record(const fs::path& file, Keep keep) {
  LineSource source(file);
  if (source.done()) return {.compressed = source.compressed()};
  ContentsBuilder builder(file);
  if (const auto kind = other_file_kind(source.buffered()); !kind.empty()) {
    builder.throw_at_line(
        fmt::format("this is {}, not the record of a run. Give a run's directory or its results.jsonl.", kind));
  }
  std::string first_line;
  source.take_header(first_line);
  builder.add_header(std::move(first_line));
  // A quarter of the work is serial, so more threads would only wait.
  constexpr int max_threads = 6;
  DecodePipeline(source, builder, keep).run(source.all_buffered() ? 1 : std::min(usable_cpus(), max_threads));
  auto contents = std::move(builder).result();
  contents.compressed = source.compressed();
  return contents;
}

}  // namespace gpuqual
