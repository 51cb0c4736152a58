#include "runner/worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "results/json_lines.hpp"
#include "runner/signals.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::chrono::milliseconds tick{100};
/// A longer gap between ticks means that the job was suspended, which is not the worker's delay.
constexpr double longest_tick_s = 2;
constexpr std::size_t error_tail_bytes = 600;
constexpr std::size_t max_reply_bytes = std::size_t{16} << 20U;
/// Limits the reads of a pipe after the worker's exit, since a process that it started may still be writing.
constexpr int max_final_reads = 16;

/// A batch system signals the processes of a job one by one, and may reach the worker first.
void await_own_stop_signal() {
  for (const Stopwatch waited; waited.elapsed_s() < 1; std::this_thread::sleep_for(tick)) throw_if_interrupted();
}

std::optional<Reply> try_decode(const std::string& line) {
  try {
    return decode_reply(line);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

Worker::Worker(const std::vector<std::string>& command, const Environment& variables, Console& console)
    : name_(std::filesystem::path(command.front()).filename()),
      console_(console),
      process_(command, variables),
      log_heading_(fmt::format("== {}\n", name_)) {}

Reply Worker::ask(const std::string& request, double timeout_s, const Expectation& expected) {
  throw_if_interrupted();
  error_tail_.clear();
  log_heading_ = fmt::format("== {} {}\n", name_, request);
  process_.send(request + '\n');
  return receive(timeout_s, expected);
}

Reply Worker::receive(double timeout_s, const Expectation& expected) {
  const auto has_line = [&] { return output_.size() > max_reply_bytes || output_.find('\n') != std::string::npos; };
  const auto termination = wait(timeout_s, "answer", has_line);
  if (termination && !has_line()) throw_lost(*termination);

  const auto line = output_.substr(0, output_.find('\n'));
  output_.erase(0, line.size() + 1);
  auto reply = try_decode(line);
  if (!reply || !expected(*reply)) throw_lost("sent an invalid reply: " + abridged(line), Cause::crash);
  return std::move(*reply);
}

void Worker::finish(double timeout_s) {
  error_tail_.clear();
  process_.close_input();
  const auto termination = wait(timeout_s, "exit", [&] {
    output_.clear();
    return false;
  });
  if (termination && !termination->clean()) throw_lost(*termination);
}

std::optional<Termination> Worker::wait(double timeout_s, std::string_view goal, const std::function<bool()>& done) {
  for (double waited_s = 0; !done();) {
    throw_if_interrupted();
    if (const auto termination = process_.termination()) {
      for (int reads = 0; reads < max_final_reads && read_output({});) ++reads;
      return termination;
    }
    if (waited_s >= timeout_s) {
      throw_lost(fmt::format("did not {} within {:.4g} s and was killed (--timeout sets the limit)", goal, timeout_s),
                 Cause::timeout);
    }
    const Stopwatch step;
    read_output(tick);
    waited_s += std::min(step.elapsed_s(), longest_tick_s);
    console_.refresh();
  }
  return std::nullopt;
}

bool Worker::read_output(std::chrono::milliseconds timeout) {
  const auto [out, err] = process_.exchange(timeout);
  output_ += out;
  if (err.empty()) return !out.empty();
  console_.log(log_heading_, err);
  error_tail_ += err;
  if (error_tail_.size() > error_tail_bytes) error_tail_.replace(0, error_tail_.size() - error_tail_bytes, "...");
  return true;
}

void Worker::throw_lost(const Termination& termination) const {
  if (is_stop_signal(termination.signal)) await_own_stop_signal();
  throw_lost(termination.text(), Cause::crash, termination.exit_status == exit_usage);
}

void Worker::throw_lost(std::string_view what_it_did, Cause cause, bool is_usage_error) const {
  throw_if_interrupted();
  auto reason = fmt::format("{} {}", name_, what_it_did);
  if (const auto tail = trim(error_tail_); !tail.empty()) reason += "; it last printed: " + printable(tail);
  throw WorkerLost(reason, cause, is_usage_error);
}

}  // namespace gpuqual
