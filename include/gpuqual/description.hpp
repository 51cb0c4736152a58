#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpuqual {

/// What is known of a case without running it or using CUDA. Runs store it, so that no reader has to parse an id.
struct Description {
  std::string id;        ///< The canonical id. The registry sets this and the next two members.
  std::string family;    ///< The first part of the id.
  std::string problem;   ///< The id without options that leave the answer unchanged. It is hashed into the seed.
  std::string baseline;  ///< The id of the same work on the CPU, if there is one.

  bool on_gpu = true;
  std::vector<std::string> libraries;         ///< Vendor libraries under test, such as "cufft".
  std::string unsupported;                    ///< Why the library's documentation rules the case out, if it does.
  std::map<std::string, std::string> traits;  ///< Facts to group cases by, such as the precision.

  std::vector<std::uint64_t> shape;  ///< The sizes, with the slowest axis first.
  std::uint64_t elements = 0;        ///< The number of elements in the whole batch.
  double flops = 0;                  ///< The floating-point operations of one launch.
  std::uint64_t moved_bytes = 0;     ///< The minimum traffic: the input read once and the output written once.

  std::uint64_t min_device_bytes = 0;  ///< The case cannot run in less GPU memory than this.
  std::uint64_t max_device_bytes = 0;  ///< The case is not expected to need more GPU memory than this.
  std::uint64_t host_bytes = 0;        ///< The host memory for the buffers and the reference together.

  bool whole_card = false;     ///< The case takes all the memory it can get, so it never shares a GPU.
  bool fresh_process = false;  ///< No other case may run in the same process.
  bool host_driven = false;    ///< The host's gaps between the case's kernel launches count as its time.
};

}  // namespace gpuqual
