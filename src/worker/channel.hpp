#pragma once

#include <functional>
#include <string>

#include "results/protocol.hpp"
#include "util/descriptor.hpp"

namespace gpuqual {

/// A worker's end of the pipes to `gpuqual`. It takes standard input and output for itself, and leaves nothing to read
/// and standard error to write, so that no plugin or library can corrupt the exchange. Make it before loading any.
class Channel {
 public:
  Channel();

  void send(const Reply& reply) const;
  /// Answers each line of the input, until it ends.
  void serve(const std::function<Reply(const std::string& request)>& answer) const;

 private:
  Descriptor requests_;
  Descriptor replies_;
};

}  // namespace gpuqual
