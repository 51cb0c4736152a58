#include "worker/channel.hpp"

#include <fcntl.h>

#include <array>

#include "gpuqual/errors.hpp"
#include "results/json_lines.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

Descriptor take_over(int stream, int replacement) {
  Descriptor taken(fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!taken.is_open() || replacement < 0 || dup2(replacement, stream) < 0)
    throw Error("cannot set up the pipes to gpuqual: " + system_error_text());
  return taken;
}

}  // namespace

Channel::Channel()
    : requests_(take_over(STDIN_FILENO, Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get())),
      replies_(take_over(STDOUT_FILENO, STDERR_FILENO)) {}

void Channel::send(const Reply& reply) const {
  if (!replies_.write_all(encode(reply) + '\n')) throw Error("cannot write to gpuqual: " + system_error_text());
}

void Channel::serve(const std::function<Reply(const std::string& request)>& answer) const {
  std::string pending;
  std::array<char, 4096> chunk{};
  while (true) {
    const auto count = read(requests_.get(), chunk.data(), chunk.size());
    if (count == 0) return;
    if (count < 0 && errno != EINTR) throw Error("cannot read from gpuqual: " + system_error_text());
    if (count > 0) pending.append(chunk.data(), static_cast<std::size_t>(count));
    for (auto end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
      auto reply = answer(pending.substr(0, end));
      reply.revision = build_info().revision;
      send(reply);
      pending.erase(0, end + 1);
    }
  }
}

}  // namespace gpuqual
