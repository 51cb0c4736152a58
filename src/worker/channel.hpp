#pragma once

#include <functional>
#include <string>

#include "results/protocol.hpp"
#include "util/files.hpp"

namespace gpuqual {

/// A worker's end of the pipes to `gpuqual`. It takes over standard input and output, and redirects them to /dev/null
/// and standard error, so that no plugin or library can corrupt the exchange. Create it before loading any of those.
class Channel {
 public:
  Channel();

  void send(const Reply& reply) const;
  /// Answers each request, which is one line, until `gpuqual` closes the pipe.
  void serve(const std::function<Reply(const std::string& request)>& answer) const;

 private:
  Descriptor requests_;
  Descriptor replies_;
};

}  // namespace gpuqual
