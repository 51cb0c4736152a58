#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpuqual {

/// What is known of a case without running it and without CUDA. Runs store it, so that no reader parses an id.
struct Description {
  std::string id;        ///< Canonical. The registry sets it.
  std::string family;    ///< The registry sets it.
  std::string problem;   ///< What the seed hashes. The registry sets it.
  std::string baseline;  ///< The id of the same work on the CPU, if there is one.

  bool on_gpu = true;
  std::vector<std::string> libraries;         ///< Vendor libraries under test, such as "cufft".
  std::string unsupported;                    ///< Why the library's documentation rules the case out, if it does.
  std::map<std::string, std::string> traits;  ///< Facts to group cases by, such as the precision.

  std::vector<std::uint64_t> shape;  ///< Slowest axis first.
  std::uint64_t elements = 0;        ///< Over the whole batch.
  double flops = 0;                  ///< Of one launch.
  std::uint64_t moved_bytes = 0;     ///< The least traffic of one launch: input read once, output written once.

  std::uint64_t min_device_bytes = 0;  ///< It cannot run in less.
  std::uint64_t max_device_bytes = 0;  ///< It is not expected to need more.
  std::uint64_t host_bytes = 0;        ///< Host buffers and the reference together.

  bool whole_card = false;     ///< It takes all the memory it can get, so it never shares a GPU.
  bool fresh_process = false;  ///< No other case runs in its process.
  bool host_driven = false;    ///< The gaps between its launches belong to its time.
};

}  // namespace gpuqual
