#include "util/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <thread>

#include "gpuqual/errors.hpp"
#include "util/stopwatch.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// How long to wait for a killed child. Freeing all of a GPU's memory takes seconds, but a process that is stuck in a
/// hung driver never exits, and is abandoned.
constexpr double kill_timeout_s = 15;
constexpr std::chrono::milliseconds exit_poll{1};
/// The exit status that a shell uses for a program that it cannot start.
constexpr int exit_not_started = 127;

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + system_error_text());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor non_blocking(Descriptor descriptor) {
  fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
  return descriptor;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

[[noreturn]] void become_child(pid_t parent, const std::array<int, 3>& streams, char** arguments, char** variables) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const bool already_orphaned = getppid() != parent;
  if (already_orphaned) _exit(exit_not_started);
  // SIGXFSZ is deliberately left ignored: if the kernel cache reaches a file-size limit, that must not be recorded as a
  // crash of the case.
  std::signal(SIGPIPE, SIG_DFL);
  for (std::size_t number = 0; number < streams.size(); ++number) dup2(streams[number], static_cast<int>(number));
  execve(arguments[0], arguments, variables);
  perror(arguments[0]);
  _exit(exit_not_started);
}

/// Reads without blocking, and closes the pipe at end of file.
std::string read_available(Descriptor& pipe) {
  if (!pipe.is_open()) return {};
  std::array<char, 65536> bytes;  // the capacity of a pipe
  const auto count = read(pipe.get(), bytes.data(), bytes.size());
  if (count > 0) return {bytes.data(), static_cast<std::size_t>(count)};
  if (count == 0 || errno != EAGAIN) pipe = Descriptor();
  return {};
}

}  // namespace

// glibc provides these names only from version 2.32 on.
std::string signal_name(int number) {
  static const std::map<int, std::string> names{
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"},
      {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},   {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"},
      {SIGUSR2, "SIGUSR2"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  const auto found = names.find(number);
  return found == names.end() ? fmt::format("signal {}", number) : found->second;
}

std::string Termination::text() const {
  if (signal == 0) return fmt::format("exited with {}", exit_status);
  return fmt::format("was killed by {} ({})", signal_name(signal),
                     signal == SIGKILL ? "as happens when the host runs out of memory" : strsignal(signal));
}

Process::Process(std::vector<std::string> command, const Environment& variables) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : variables) assignments.push_back(fmt::format("{}={}", name, value));
  auto argv = null_terminated(command);
  auto envp = null_terminated(assignments);
  auto in = make_pipe();
  auto out = make_pipe();
  auto err = make_pipe();

  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw Error(fmt::format("cannot start {}: {}", command.front(), system_error_text()));
  if (pid_ == 0) become_child(parent, {in.reader.get(), out.writer.get(), err.writer.get()}, argv.data(), envp.data());
  // Parent and child both call setpgid, so that the group exists whichever of them runs first.
  setpgid(pid_, pid_);
  input_ = non_blocking(std::move(in.writer));
  output_ = non_blocking(std::move(out.reader));
  errors_ = non_blocking(std::move(err.reader));
}

Process::~Process() {
  // The child is reaped only here, so its PID cannot have been reused.
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  const Stopwatch waited;
  while (waitpid(pid_, nullptr, WNOHANG) == 0 && waited.elapsed_s() < kill_timeout_s) {
    std::this_thread::sleep_for(exit_poll);
  }
}

Process::Output Process::exchange(std::chrono::milliseconds timeout) {
  deliver_input();
  std::array<pollfd, 3> watched{{{.fd = unsent_.empty() ? -1 : input_.get(), .events = POLLOUT},
                                 {.fd = output_.get(), .events = POLLIN},
                                 {.fd = errors_.get(), .events = POLLIN}}};
  // A closed stdout means that the child is about to exit. poll() cannot report the exit, so wait only briefly.
  if (!output_.is_open()) timeout = std::min(timeout, exit_poll);
  poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
  return {.out = read_available(output_), .err = read_available(errors_)};
}

void Process::deliver_input() {
  if (unsent_.empty()) return;
  const auto count = write(input_.get(), unsent_.data(), unsent_.size());
  if (count >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(count));
  } else if (errno != EAGAIN) {
    unsent_.clear();
  }
}

std::optional<Termination> Process::termination() const {
  siginfo_t info{};
  if (waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) {
    return std::nullopt;
  }
  return info.si_code == CLD_EXITED ? Termination{.exit_status = info.si_status}
                                    : Termination{.signal = info.si_status};
}

Environment inherited_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const auto equals = assignment.find('=');
    if (equals != std::string_view::npos)
      variables.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return variables;
}

}  // namespace gpuqual
